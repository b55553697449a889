int floor_div(int a, int b) {
    int whole = abs(a) / abs(b);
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
