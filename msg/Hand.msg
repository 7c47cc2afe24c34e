# One hand in a camera image.
uint32 id               # lasts while the hand is followed
float32[63] landmarks   # x, y, z of MediaPipe's 21 joints; x and y are 0..1 across the unmirrored image
string handedness       # "left" or "right"; a guess that can flip
float32 score           # 0..1
