"""reference.py (MODEL PIXELS.npz | text TEXTS.json) OUT.npy: transformers' vectors."""

import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image
from published import PictureModel, embed_texts

name, inputs, output = sys.argv[1:]
if name == "text":
    vectors = embed_texts(json.loads(Path(inputs).read_bytes()))
else:
    model = PictureModel(name)
    vectors = [model.embed([Image.fromarray(pixels)])[0] for pixels in np.load(inputs).values()]
np.save(output, np.array([vector.numpy() for vector in vectors]))
