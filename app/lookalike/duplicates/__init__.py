"""Finding the copies of a picture: resized, recompressed or lightly cropped.

Feature vectors name a few candidates. Each is then located in the picture, roughly and then to a
fraction of a pixel, and is a copy if nothing differs that saving it again would not explain.
"""
