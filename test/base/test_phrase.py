import json
import pickle

from water_wall_ros.base.phrase import Phrase, from_plain, then, to_plain
from water_wall_ros.errors import WallError

GERMAN = {"No video: {cause}": "Kein Video: {cause}", "{path} is full": "{path} ist voll"}


def in_german(phrase):
    return phrase.reworded(lambda template: GERMAN.get(template, template))


def test_a_phrase_is_its_english_and_is_translated_through_errors_json_and_pickle():
    phrase = Phrase("No video: {cause}", cause=WallError(Phrase("{path} is full", path="/mnt")))
    assert phrase == "No video: /mnt is full"
    for copy in (
        phrase,
        from_plain(json.loads(json.dumps(to_plain(phrase)))),
        pickle.loads(pickle.dumps(phrase)),
    ):
        assert in_german(copy) == "Kein Video: /mnt ist voll"


def test_values_are_never_taken_for_templates():
    assert in_german(Phrase("No video: {cause}", cause="{path} is full")) == "Kein Video: {path} is full"
    assert Phrase("{path.__class__} {0} {", path="a") == "{path.__class__} {0} {"


def test_sentences_are_joined_with_one_full_stop():
    assert then("Gone", "Restore it.") == then("Gone.", "Restore it.") == "Gone. Restore it."
