"""A site's own translations."""

from water_wall_ros.base.languages.catalogues import site_folder

# As Poedit begins a new translation.
HEADER = r"""msgid ""
msgstr ""
"Project-Id-Version: \n"
"POT-Creation-Date: \n"
"PO-Revision-Date: \n"
"Last-Translator: \n"
"Language-Team: \n"
"Language: fr\n"
"MIME-Version: 1.0\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Content-Transfer-Encoding: 8bit\n"
"Plural-Forms: nplurals=2; plural=(n > 1);\n"
"X-Generator: Poedit 3.4.2\n"
"""


def po_text(translations):
    return HEADER + "".join(f'\nmsgid "{english}"\nmsgstr "{own}"\n' for english, own in translations.items())


def add_translation(name, content):
    """`content` is translations by their English, or the file's bytes."""
    site_folder().mkdir(parents=True, exist_ok=True)
    path = site_folder() / name
    path.write_bytes(content if isinstance(content, bytes) else po_text(content).encode())
    return path
