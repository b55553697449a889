import math


def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except (ArithmeticError, TypeError, ValueError) as error:
            print(type(error).__name__, ascii(str(error)))


BIG, INF = 2**64, float("inf")
PAIRS = [(7, -2), (-(2**63), -1), (2**63 - 1, 1), (BIG, -7), (-7.5, 2), (BIG, 0.5), (True, True)]
for a, b in PAIRS:
    print(a + b, a - b, a * b, a / b, a // b, a % b, divmod(a, b), -a, abs(a), a < b, a == b)
print(1 << 63, -1 << 63, BIG >> 60, -5 >> BIG, ~BIG, BIG & -1, BIG | 1, BIG ^ BIG, True & False)
print(2.0**-25, 1.0 // -INF, 9.0 % 4, 9.0 // 4)
print(3**40, 2**-2, (-8) ** 0.5, 2.0**0.5, pow(3, 200, 7), pow(3, -1, BIG), pow(2, 5, -3))
print(2**53 + 1 == 2.0**53, 2**53 + 1 > 2.0**53, 10**400 < INF, 10**400 / 10**399, INF - INF == 0)
print([hash(x) for x in (-1, 2**61 - 1, -BIG, float(BIG), 0.5, -INF, 3 + 0j, 1 + 2j)])
print(round(2.5), round(-3.5), round(2.675, 2), round(25, -1), round(35, -1), round(1e22))
print(int(" -1_0 "), int("0x_ff", 0), int("z" * 20, 36), int("\u0663"), int(-1e19), int(b"12"))
print(float(" 1_0.5e1 "), float("-Infinity"), complex("(1-j)"), complex(1, 2j), 1e16, 1e-5, -0.0)
print(bin(-5), oct(BIG), hex(-BIG), BIG.bit_length(), (-7).bit_count(), (0.75).as_integer_ratio())
print((-2).to_bytes(2, "little", signed=True), int.from_bytes([1, 0]), (0.1).hex())
print(float.fromhex("-0x1.8p-1074"), (1 + 2j) / (3 - 4j), 1j**2, abs(3 + 4j), (1j).conjugate())


class Celsius(float):
    pass


class Level(int):
    pass


print([type(x).__name__ for x in (Level(BIG), +Level(1), int(Level(1)), Celsius(1), -Celsius(1))])
show(
    lambda: 1 // 0,
    lambda: 1 % 0,
    lambda: BIG / 0,
    lambda: 1.0 % 0,
    lambda: 1j / 0,
    lambda: 0**-1,
    lambda: 10.0**400,
    lambda: 10**400 + 0.5,
    lambda: 1 << -1,
    lambda: int(INF),
    lambda: int("010", 0),
    lambda: int("1__0"),
    lambda: int(None),
    lambda: int("1" * 4301),
    lambda: str(10**4300),
    lambda: float("1_"),
    lambda: complex("1+"),
    lambda: pow(2, -1, 4),
    lambda: round("1"),
    lambda: (256).to_bytes(1),
)

print(math.floor(-0.5), math.ceil(1e20), math.sqrt(2), math.log(10**400), math.log(9, 3))
print(math.gcd(BIG, 24), math.lcm(4, 6), math.isqrt(10**41), math.comb(70, 35), math.perm(5, 2))
print(math.fsum([1e100, 0.1, -1e100, 0.2]), math.hypot(1, 2, 3), math.remainder(7, 2), math.ulp(1))
show(
    lambda: math.sqrt(-1),
    lambda: math.exp(1000),
    lambda: math.log(0),
    lambda: math.sin("1"),
    lambda: math.factorial(-1),
    lambda: math.fsum([INF, -INF]),
)
