// What every shader starts with. Like a kernel, it finds its parameters at binding 0, and the first
// four words say where its slice of the grid begins. A parameter named for a column is the word of
// its buffer at which that column starts.
#include "sizes.h"

layout(local_size_x = FX_SHADER_GROUP) in;

#define PARAMETERS(members) layout(binding = 0) uniform Parameters { uvec4 origin; members };
#define ELEMENT (origin.x + gl_GlobalInvocationID.x)
#define GROUP (origin.x / FX_SHADER_GROUP + gl_WorkGroupID.x)
#define LANE gl_LocalInvocationID.x
