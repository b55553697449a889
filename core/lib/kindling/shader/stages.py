"""The program around a shader object, which does one command of the host each time that it runs."""
from kindling import arithmetic
from kindling.intrinsics import address_of, raw_load, raw_store
from kindling.shader.operations import boxed, kind_of, padding
from kindling.shader.values import mat2, mat3, mat4, store_color, vec2, vec3, vec4

RUN, ANIMATE, RENDER = range(3)

# GLSL has these two of Python's operators too. Only a shader's program imports this module.
arithmetic.float_mod.oopspec = 'glsl float mod'
arithmetic.float_floordiv.oopspec = 'glsl float //'


class _Picture(object):
    """Keeps the pixels alive while the host reads them."""
    pixels = None


def _stage(function):
    """Marks the function as the stage of its name, for the shader compiler to find."""
    function.oopspec = 'stage ' + function.__name__
    return function


def entry_point(shader, mailbox):
    """The program's entry point, which has the wrapper of each stage as an attribute. `mailbox` is
    the address of the command, which two arguments follow."""
    has_vertex, has_animate = hasattr(shader, 'vertex'), hasattr(shader, 'animate')
    picture = _Picture()

    @_stage
    def fragment(position):
        color = shader.fragment(boxed(vec2, position))
        return padding('color', kind_of(color))(color)._glsl_

    @_stage
    def vertex(position):
        place = shader.vertex(boxed(vec2, position))
        return padding('place', kind_of(place))(place)._glsl_

    @_stage
    def animate(time):
        shader.animate(time)

    def render(width, height):
        pixels = picture.pixels = bytearray('\0' * (width * height * 4))
        for y in range(height):
            for x in range(width):
                position = vec2((x + 0.5) * 2.0 / width - 1.0, (y + 0.5) * 2.0 / height - 1.0)
                store_color(pixels, (y * width + x) * 4, boxed(vec4, fragment(position._glsl_)))
        return address_of(pixels)

    def run_command():
        command, number = raw_load('i64', mailbox), raw_load('f64', mailbox + 8)
        if command == RUN:
            print "This file is a shader: `kindling shader` compiles it."
        elif command == ANIMATE:
            if has_animate:
                animate(number)
        elif command == RENDER:
            return render(raw_load('i64', mailbox + 8), raw_load('i64', mailbox + 16))
        else:
            # Never run. It gives `vertex` its types, and every kind of value all its fields.
            _make_each_kind(number)
            if has_vertex:
                raw_store('f64', mailbox, vertex(vec2(number)._glsl_).c0)
        return 0

    run_command.fragment, run_command.vertex, run_command.animate = fragment, vertex, animate
    return run_command


def _make_each_kind(number):
    vec2(number), vec3(number), vec4(number)
    mat2(number) + number, mat3(number) + number, mat4(number) + number
