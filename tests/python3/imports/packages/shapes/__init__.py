__all__ = ["SIDE"]
SIDE = 3
print("importing", __name__)
