# A basin that is to be filled.
Basin basin
float32 level      # the fill that is asked for, from 0 to 1
string colour      # that is asked for, as in "#ff8000"; empty for any
float32 progress   # from 0 to 1
bool reached       # until the basin has half emptied again
