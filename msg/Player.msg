# Somebody who plays in a round.
uint32 number       # decides the name and the colour
string name         # made up, in English
string colour       # like "#ff5a5a"
string source       # of the player's pointer
uint32 pointer_id   # the latest that it had
uint32 score
