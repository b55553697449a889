print("running", __name__)
RATIO = 1 / 0
