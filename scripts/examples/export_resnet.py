"""Makes the folder that classify_photos.lua and embed_shards.lua take.

Usage: export_resnet.py FOLDER [MODEL]    needs torch, transformers and onnx
"""

import sys
from pathlib import Path

import torch
from transformers import AutoImageProcessor, ResNetForImageClassification

folder, name = Path(sys.argv[1]), (sys.argv[2:] or ["microsoft/resnet-50"])[0]
model = ResNetForImageClassification.from_pretrained(name).eval()
model.config.save_pretrained(folder)
AutoImageProcessor.from_pretrained(name).save_pretrained(folder)


def forward(pixel_values: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    pooled = model.resnet(pixel_values).pooler_output
    return model.classifier(pooled), pooled.flatten(1)


model.forward = forward
names = ["pixel_values", "logits", "embedding"]
torch.onnx.export(
    model,
    (torch.zeros(1, 3, 224, 224),),
    folder / "model.onnx",
    input_names=names[:1],
    output_names=names[1:],
    dynamic_axes={name: {0: "batch"} for name in names},
    dynamo=False,
)
