"""The publishers' models as transformers runs them, with its defaults."""

import torch
from names import REPOSITORIES
from PIL import Image
from transformers import AutoImageProcessor, AutoModel, AutoTokenizer


class PictureModel(torch.nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        model = AutoModel.from_pretrained(REPOSITORIES[name])
        self.tower = getattr(model, "vision_model", model)
        self.processor = AutoImageProcessor.from_pretrained(REPOSITORIES[name])
        self.eval()

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        return self.tower(pixel_values=pixels).pooler_output

    @torch.inference_mode()
    def embed(self, images: list[Image.Image]) -> torch.Tensor:
        return self(self.processor(images=images, return_tensors="pt").pixel_values)


@torch.inference_mode()
def embed_texts(texts: list[str]) -> torch.Tensor:
    tokenizer = AutoTokenizer.from_pretrained(REPOSITORIES["siglip2"])
    lowered = [text.lower() for text in texts]
    ids = tokenizer(
        lowered, padding="max_length", max_length=64, truncation=True, return_tensors="pt"
    ).input_ids
    return AutoModel.from_pretrained(REPOSITORIES["siglip2"]).text_model(ids).pooler_output
