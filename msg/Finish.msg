# How one of a scene's obstacles differs from the plain ones.
uint32 first               # its place in the Scene's obstacles
uint32 rings               # if not 0, it is the area within this many closed CAPSULE chains; nested ones are holes
string colour              # empty for the renderer's own
uint8[] image              # shown in place of its outline; may be empty
bool stencil               # only the image's alpha counts
geometry_msgs/Point centre # of the image, in metres
float64 width
float64 height
