"""Small data sets in the formats of ImageNet and COCO."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

COLOURS = {1: "red", 13: "lime", 90: "blue"}


def photo(random: Any, width: int, height: int) -> Any:
    """With detail at every scale, so that as a JPEG it is about as large as a photograph."""
    levels = np.zeros((height, width, 3))
    for cell, strength in ((90, 200), (12, 60)):
        coarse = random.integers(0, strength, (height // cell + 2, width // cell + 2, 3), np.uint8)
        levels += np.asarray(Image.fromarray(coarse).resize((width, height), Image.Resampling.BICUBIC))
    return Image.fromarray((levels + random.normal(0, 8, (height, width, 1))).clip(0, 255).astype(np.uint8))


def make_imagenet(folder: Path, classes: int, train: int, val: int) -> Path:
    random = np.random.default_rng(1)
    for split, count in (("train", train), ("val", val)):
        for i in range(count):
            path = folder / split / f"n{i % classes:08}" / f"{i:05}.JPEG"
            path.parent.mkdir(parents=True, exist_ok=True)
            photo(random, *[(500, 375), (333, 500), (500, 375), (400, 300)][i % 4]).save(path, quality=92)
    return folder


def make_coco(folder: Path, count: int) -> Path:
    """Both splits show the same rectangles. Of two more images, one is empty and the other has only a crowd."""
    random = np.random.default_rng(1)
    for name in ("train2017", "val2017", "annotations"):
        (folder / name).mkdir(parents=True)
    images: list[Any] = []
    boxes: list[Any] = []
    for i in range(count + 2):
        picture = Image.new("RGB", (400, 320), "gray")
        for side in range(0 if i == count else 1 if i > count else 2):
            width, height = (int(each) for each in random.integers(90, 170, 2))
            left, top = 200 * side + int(random.integers(200 - width)), int(random.integers(320 - height))
            category = list(COLOURS)[(i + side) % 3]
            ImageDraw.Draw(picture).rectangle((left, top, left + width - 1, top + height - 1), COLOURS[category])
            box = {"id": len(boxes) + 1, "image_id": 900 - 7 * i, "category_id": category, "iscrowd": int(i > count)}
            outline = {"counts": [1, 2], "size": [320, 400]} if i > count else [[left, top, left + 1.5, top]]
            boxes.append(box | {"bbox": [left, top, width, height], "area": width * height, "segmentation": outline})
        images.append({"id": 900 - 7 * i, "file_name": f"{i:012}.jpg", "width": 400, "height": 320})
        for split in ("train2017", "val2017"):
            picture.save(folder / split / images[-1]["file_name"], quality=95)
    categories = [{"id": number, "name": name} for number, name in reversed(COLOURS.items())]
    text = json.dumps({"info": {"year": 2017}, "annotations": boxes, "images": images, "categories": categories})
    for split in ("train2017", "val2017"):
        (folder / f"annotations/instances_{split}.json").write_text(text)
    return folder
