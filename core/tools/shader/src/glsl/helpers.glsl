int floor_div(int a, int b) {
    int whole = int(uint(abs(a)) / uint(abs(b)));
    if ((a < 0) == (b < 0)) return whole;
    return whole * abs(b) == abs(a) ? -whole : -whole - 1;
}

int floor_mod(int a, int b) {
    return a - b * floor_div(a, b);
}

float power(float a, float b) {
    if (b == 0.0) return 1.0;
    return pow(abs(a), b) * (a < 0.0 && mod(b, 2.0) == 1.0 ? -1.0 : 1.0);
}

// An int of 64 bits is a uvec2, with its lower half first.
uvec2 wide(int a) {
    return uvec2(a, a >> 31);
}

uvec2 wide_add(uvec2 a, uvec2 b) {
    return a + b + uvec2(0, a.x + b.x < a.x);
}

uvec2 wide_sub(uvec2 a, uvec2 b) {
    return a - b - uvec2(0, a.x < b.x);
}

uvec2 wide_mul(uvec2 a, uvec2 b) {
    uvec2 low = uvec2(a.x, b.x) & 65535u, high = uvec2(a.x, b.x) >> 16;
    uint first = high.x * low.y + (low.x * low.y >> 16);
    uint second = low.x * high.y + (first & 65535u);
    uint carry = high.x * high.y + (first >> 16) + (second >> 16);
    return uvec2(a.x * b.x, carry + a.x * b.y + a.y * b.x);
}

uvec2 wide_shl(uvec2 a, int count) {
    if ((count & 32) != 0) a = uvec2(0, a.x);
    count &= 31;
    return uvec2(a.x << count, a.y << count | a.x >> 1 >> (31 - count));
}

uvec2 wide_ushr(uvec2 a, int count) {
    if ((count & 32) != 0) a = uvec2(a.y, 0);
    count &= 31;
    return uvec2(a.x >> count | a.y << 1 << (31 - count), a.y >> count);
}

uvec2 wide_shr(uvec2 a, int count) {
    uint fill = uint(int(a.y) >> 31);
    return wide_ushr(a ^ fill, count) ^ fill;
}

bool wide_below(uvec2 a, uvec2 b) {
    return a.y == b.y ? a.x < b.x : a.y < b.y;
}

bool wide_less(uvec2 a, uvec2 b) {
    return a.y == b.y ? a.x < b.x : int(a.y) < int(b.y);
}

uvec2 wide_udiv(uvec2 a, uvec2 b) {
    if ((a.y | b.y) == 0u) return uvec2(a.x / b.x, 0);
    uvec2 whole = uvec2(0);
    for (int bit = 63; bit >= 0; bit--) {
        if (wide_below(wide_ushr(a, bit), b)) continue;
        a = wide_sub(a, wide_shl(b, bit));
        whole |= wide_shl(uvec2(1, 0), bit);
    }
    return whole;
}

uvec2 wide_umod(uvec2 a, uvec2 b) {
    return wide_sub(a, wide_mul(b, wide_udiv(a, b)));
}

uvec2 wide_div(uvec2 a, uvec2 b) {
    bool flips = int(b.y) < 0;
    if (flips) b = wide_sub(uvec2(0), b);
    uint fill = (flips ? wide_less(uvec2(0), a) : int(a.y) < 0) ? 0xffffffffu : 0u;
    return wide_udiv((flips ? wide_sub(uvec2(0), a) : a) ^ fill, b) ^ fill;
}

uvec2 wide_mod(uvec2 a, uvec2 b) {
    return wide_sub(a, wide_mul(b, wide_div(a, b)));
}

float wide_to_float(uvec2 a) {
    return float(int(a.x)) + (float(int(a.y)) + float(a.x >> 31)) * 4294967296.0;
}

uvec2 wide_of_float(float a) {
    float upper = floor(abs(a) / 4294967296.0);
    uvec2 size = uvec2(abs(a) - upper * 4294967296.0, upper);
    return a < 0.0 ? wide_sub(uvec2(0), size) : size;
}
