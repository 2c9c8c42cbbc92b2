// The sum of `word` over this invocation and those before it in the workgroup, which all must call.
shared uint partial[2 * FX_SHADER_GROUP];

uint group_scan(uint word) {
    uint side = 0;
    for (uint reach = 1; reach < FX_SHADER_GROUP; reach *= 2) {
        partial[side + LANE] = word;
        barrier();
        if (LANE >= reach)
            word += partial[side + LANE - reach];
        side ^= FX_SHADER_GROUP;
    }
    return word;
}
