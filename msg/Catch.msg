# A packet has burst open. The signature covers every field but the header.
std_msgs/Header header
uint32 packet_id
string source
bool live
geometry_msgs/Point position         # where it opened
geometry_msgs/Vector3 contact        # where it met the hand, relative to the palm
float32 dwell                        # seconds that it was held
float32[] trace_t                    # the palm's recent unsmoothed path: seconds, and metres on the wall
float32[] trace_x
float32[] trace_y
float32[] trace_z
geometry_msgs/Vector3 acceleration   # of the palm, at the catch
uint64 sequence                      # rises; its lowest 24 bits stay the same for one player
uint8[] nonce                        # from a recent Challenge
uint8[] signature                    # HMAC-SHA256 with the site's key; empty when there is no key
