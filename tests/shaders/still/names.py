"""Python names that GLSL keeps for itself, as variables, classes, tables and uniforms."""
from kindling.shader import *

WORDS = """in_ if_ else_ for_ while_ return_ break_ continue_ class_ not_ _in __out any all equal
    notEqual lessThan roundEven isnan modf dFdx fwidth textureSize texelFetch outerProduct
    floatBitsToInt packHalf2x16 uvec2 mat2x3 isampler2D gl_FragCoord GL_ES webgl_x _webgl_x
    __LINE__ a__b floor_div power wide wide_mul main frag_color reached""".split()

exec "def through_all(x):\n%s    return x\n" % "".join(
    "    %s = x * 0.5 + 0.25\n    x = %s * %s + x * 0.1\n" % (word, word, word) for word in WORDS)


class Holder(object):
    pass


class lessThan(Holder):
    def shade(self, x):
        return x


class greaterThan(Holder):
    def shade(self, x):
        return 1.0 - x


class Names(object):
    def __init__(self):
        self.any, self.textureLod, self.average = [0.1, 0.4], [0.2, 0.7], [0.9, 0.3]
        self.holder = lessThan()
        self.animate(0.0)

    def animate(self, time):
        self.holder = lessThan() if time > 1.0 else greaterThan()
        # These differ only past the length of an identifier.
        self.a_very_long_name_that_goes_on_and_on_and_on_for_more_than_sixty_letters_1 = 0.25
        self.a_very_long_name_that_goes_on_and_on_and_on_for_more_than_sixty_letters_2 = 0.5

    def vertex(self, position):
        return position * 4.0 * self.a_very_long_name_that_goes_on_and_on_and_on_for_more_than_sixty_letters_1

    def fragment(self, position):
        side = int(position.x + 1.0)
        red = self.any[side] + self.textureLod[side] * self.average[int(position.y + 1.0)]
        green = self.holder.shade(position.x * 0.5 + 0.5)
        green *= self.a_very_long_name_that_goes_on_and_on_and_on_for_more_than_sixty_letters_2
        green += self.a_very_long_name_that_goes_on_and_on_and_on_for_more_than_sixty_letters_1
        return vec3(red, green, through_all(position.y))


shader = Names()
