// What every shader starts with. Like a kernel, it finds its parameters at binding 0, and the first
// four words say where its slice of the grid begins. A parameter named for a column is the word of
// its buffer at which that column starts.
#include "sizes.h"

#ifndef GROUP_SIZE
#define GROUP_SIZE FX_SHADER_GROUP
#endif
layout(local_size_x = GROUP_SIZE) in;

#define PARAMETERS(members) layout(binding = 0) uniform Parameters { uvec4 origin; members };
#define ELEMENT (origin.x + gl_GlobalInvocationID.x)
#define GROUP (origin.x / GROUP_SIZE + gl_WorkGroupID.x)
#define LANE gl_LocalInvocationID.x
