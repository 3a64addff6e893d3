"""export_onnx.py MODEL: exports its picture tower in fp32, unless that is done."""

import sys

from names import onnx_file

name = sys.argv[1]
if not onnx_file(name).exists():
    import torch
    from published import PictureModel

    torch.onnx.export(
        PictureModel(name),
        (torch.zeros(8, 3, 224, 224),),
        onnx_file(name),
        input_names=["pixels"],
        dynamic_shapes=[{0: torch.export.Dim("batch")}],
        external_data=False,
        verbose=False,
    )
