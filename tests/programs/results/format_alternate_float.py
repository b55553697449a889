def main(argv):
    x = len(argv) * 2.0
    print '%#g' % x, '%#.0f' % x, '%#.0e' % x, '%#8.3g|' % x, '%g' % x
    return 0
