# An accepted catch.
std_msgs/Header header
uint32 packet_id
uint32 value_cents
bool demo                      # cannot be redeemed
string code                    # the text of the QR code; whoever has a real one can redeem it
geometry_msgs/Point position   # where its packet opened
