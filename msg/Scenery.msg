# How a scene looks, for a renderer that has none of its files. It belongs to the Scene with the same stamp.
# Colours are written as in "#c8102e". An image is WebP: at most 250,000 bytes, 2048 a side and 1,048,576 pixels.
std_msgs/Header header
float64 scale              # of the pen, the eraser and the packets
string[] colour_names      # parameters of the renderer that this scene sets, such as water_colour
string[] colours           # their values
string[] ink_colours       # at most 32
uint8[] backdrop           # a small copy; empty if the scene has none
string backdrop_path       # the full-size file, which is shown where it exists
string backdrop_digest     # and has this SHA-256, in hexadecimal
Finish[] finishes          # at most 32 of them have an image
Caption[] captions         # at most 32
ToyModel[] toys            # at most 32
