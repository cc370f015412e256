"""ImageNet and COCO, against Pillow and pycocotools."""

import json
import re
import subprocess

import numpy as np
import pytest
from made_up_sets import make_coco, make_imagenet, photo
from PIL import Image
from programs import CHECKER, DATA_TOOL, MPIRUN, RUN, command, records, run
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval


def samples(model, folder, split, count):
    side = 300 if model == "ssd300" else 224
    objects = np.dtype([("box", "f4", 4), ("label", "i4")])
    layout = [("label", "i4"), ("count", "i4"), ("objects", objects, 256), ("pixels", "u1", (side, side, 3))]
    return np.frombuffer(subprocess.check_output(command(DATA_TOOL, "images", model, folder, split, count)), layout)


def resized_and_cropped(path):
    image = Image.open(path).convert("RGB")
    size = [side * 256 // min(image.size) for side in image.size]
    left, top = (round((side - 224) / 2) for side in size)
    return np.asarray(image.resize(size, Image.Resampling.BILINEAR).crop((left, top, left + 224, top + 224)), int)


def test_every_kind_of_image_is_evaluated_as_pillow_does_it(tmp_path):
    folder = make_imagenet(tmp_path, 2, 2, 2) / "val/n00000001"
    random = np.random.default_rng(2)
    photo(random, 301, 450).convert("L").save(folder / "grey.JPEG")
    photo(random, 450, 301).convert("CMYK").save(folder / "cmyk.JPEG")
    photo(random, 300, 280).convert("RGBA").save(folder / "png.JPEG", "PNG")
    photo(random, 300, 280).convert("P").save(folder / "palette.png")
    photo(random, 1500, 997).save(folder / "progressive.jpg", progressive=True)
    photo(random, 17, 20).save(folder / "tiny.jpeg")
    paths = sorted(tmp_path.glob("val/*/*"))
    (folder / "._grey.JPEG").write_text("what macOS leaves")
    (folder / "Thumbs.db").write_text("what Windows leaves")
    for path, sample in zip(paths, samples("resnet50_v1.5", tmp_path, "eval", len(paths)), strict=True):
        assert abs(sample["pixels"] - resized_and_cropped(path)).max() <= 2, path
        assert sample["label"] == int(path.parent.name[1:])


def test_training_crops_have_the_stated_areas_aspects_and_flips(tmp_path):
    make_imagenet(tmp_path, 1, 1, 1)
    across, down = np.meshgrid(np.linspace(0, 255, 512), np.linspace(0, 255, 512))
    ramps = np.dstack([across, down, down * 0]).round().astype(np.uint8)
    Image.fromarray(ramps).save(tmp_path / "train/n00000000/00000.JPEG", quality=98)
    pixels = samples("resnet50_v1.5", tmp_path, "train", 400)["pixels"] / 255
    width = (pixels[:, :, -1, 0] - pixels[:, :, 0, 0]).mean(1)
    height = (pixels[:, -1, :, 1] - pixels[:, 0, :, 1]).mean(1)
    area, aspect = abs(width) * height, abs(width) / height
    assert 0.07 < area.min() < 0.1 and 0.88 < area.max() < 1.01
    assert 0.72 < aspect.min() < 0.78 and 1.28 < aspect.max() < 1.38
    assert 0.4 < (width < 0).mean() < 0.6


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda whole: whole[: len(whole) - 900], "it is cut short"),
        (lambda _: b"", "it is empty"),
        (lambda _: b"<html>", "neither JPEG nor PNG"),
        (lambda whole: whole[:2] + whole[-900:], "cannot read the image"),
        (lambda _: b"\x89PNG\r\n\x1a\n", "cannot read the image"),
    ],
)
def test_a_corrupt_image_is_named_and_the_log_is_closed(tmp_path, damage, cause):
    path = make_imagenet(tmp_path, 1, 1, 1) / "train/n00000000/00000.JPEG"
    path.write_bytes(damage(path.read_bytes()))
    flags = "--model resnet50_v1.5 --batch_size 1 --device cpu --ml_perf_compliance_logging --data_dir"
    result = run(RUN, "train", flags, tmp_path, status=2)
    assert f"{path}: " in result.stderr and cause in result.stderr
    assert 'run_stop: {"success": false}' in result.stdout


def test_validation_images_outside_class_folders_are_refused(tmp_path):
    (make_imagenet(tmp_path, 1, 1, 1) / "val/n00000000/00000.JPEG").rename(tmp_path / "val/00000.JPEG")
    assert "outside class folders" in run(RUN, "train --model resnet50_v1.5 --data_dir", tmp_path, status=2).stderr


def test_a_short_resnet_log_lacks_only_the_target(tmp_path):
    flags = "--model resnet50_v1.5 --ruleset 4.0.0 --batch_size 1 --num_batches 1 --ml_perf_compliance_logging"
    run(
        *MPIRUN,
        RUN,
        "train --device cpu",
        flags,
        "--data_dir",
        make_imagenet(tmp_path, 2, 4, 3),
        "--log_file",
        tmp_path / "log",
    )
    logged = {each["key"]: each["value"] for each in records(tmp_path / "log")}
    assert [logged[key] for key in ("global_batch_size", "model_bn_span", "eval_samples", "opt_name")] == [
        2,
        1,
        3,
        "lars",
    ]
    assert logged["opt_learning_rate"] == pytest.approx(logged["lars_opt_base_learning_rate"] / 4)
    findings = json.loads(run(CHECKER, "check --ruleset 4.0.0 --format json", tmp_path / "log", status=1).stdout)[
        "findings"
    ]
    assert [each["key"] for each in findings if each["severity"] == "error"] == ["eval_accuracy"]


@pytest.mark.parametrize("ruleset", ["0.6.0", "0.7.0", "1.0.0"])
@pytest.mark.parametrize(
    ("model", "make"),
    [("ssd300", make_coco), ("resnet50_v1.5", lambda folder, count: make_imagenet(folder, 1, count, 1))],
)
def test_a_log_of_an_older_round_passes_once_it_is_edited_to_a_success(tmp_path, model, make, ruleset):
    flags = "--device cpu --batch_size 1 --num_batches 1 --num_eval_batches 1 --ml_perf_compliance_logging --ruleset"
    text = run(RUN, "train --model", model, flags, ruleset, "--data_dir", make(tmp_path, 1)).stdout
    (tmp_path / "log").write_text(
        re.sub(r'(eval_accuracy.*?"value": )[^,]+', r"\g<1>0.8", text).replace("aborted", "success")
    )
    run(CHECKER, "check --ruleset", ruleset, tmp_path / "log")


def test_an_ssd_log_has_every_tag_of_its_round(tmp_path):
    flags = "--model ssd300 --data_name synthetic --batch_size 2 --num_batches 2 --num_eval_batches 1"
    assert (
        "ignoring" not in run(RUN, "train", flags, "--ml_perf_compliance_logging --log_file", tmp_path / "log").stderr
    )
    run(CHECKER, "check --ruleset 0.5.0 --level 2", tmp_path / "log")
    logged = {line.split(") ", 1)[1].split()[0].rstrip(":") for line in (tmp_path / "log").read_text().splitlines()}
    assert logged == {row.split()[0] for row in run(CHECKER, "tags ssd300").stdout.splitlines()[1:]}


def test_boxes_follow_their_objects_through_cropping_and_flipping(tmp_path):
    found = samples("ssd300", make_coco(tmp_path, 3), "train", 150)
    for sample in found:
        for box, label in sample["objects"][: sample["count"]]:
            left, top, right, bottom = (box * 300).round().astype(int)
            inside = sample["pixels"][top + 5 : bottom - 5, left + 5 : right - 5]
            assert (inside.argmax(2) == label - 1).all()
    assert set(found["count"]) == {1, 2}
    assert len({tuple(sample["objects"][0]["box"]) for sample in found}) > 60


@pytest.mark.parametrize("seed", range(8))
def test_map_equals_that_of_pycocotools(tmp_path, seed):
    random = np.random.default_rng(seed)
    image_ids, categories = sorted(random.choice(999, 12, replace=False).tolist()), [2, 5, 6, 90]
    boxes, detections, lines = [], [], []
    for place, image in enumerate(image_ids):
        for _ in range(random.integers(7)):
            box, label = random.integers(1, 12, 4) * 10, random.integers(3)
            known = {"image_id": image, "category_id": categories[label]}
            crowd = int(random.random() < 0.15)
            boxes.append(known | {"id": len(boxes) + 1, "bbox": box.tolist(), "area": 1, "iscrowd": crowd})
            for _ in range(random.choice([0, 1, 1, 3, 130])):
                near, score = abs(box + random.integers(-2, 3, 4) * 4).tolist(), random.integers(1, 64) / 64
                guess = label if random.random() < 0.9 else random.integers(4)
                detections.append({"image_id": image, "category_id": categories[guess], "bbox": near, "score": score})
                lines.append(" ".join(map(str, [place, guess + 1, score, *near])))
    images = [{"id": each, "file_name": "x", "width": 300, "height": 300} for each in reversed(image_ids)]
    path = tmp_path / "instances.json"
    whole = {"info": {}, "images": images, "annotations": boxes, "categories": [{"id": each} for each in categories]}
    path.write_text(json.dumps(whole))
    truth = COCO(path)
    theirs = COCOeval(truth, truth.loadRes(detections), "bbox")
    theirs.evaluate()
    theirs.accumulate()
    theirs.summarize()
    path.write_text("\ufeff" + json.dumps(whole, indent=1), newline="\r\n")
    assert theirs.stats[0] > 0
    assert float(run(DATA_TOOL, "map", path, input="\n".join(lines)).stdout) == pytest.approx(
        theirs.stats[0], abs=1e-12
    )


def test_bad_annotations_are_named_with_their_cause(tmp_path):
    path = make_coco(tmp_path, 1) / "annotations/instances_train2017.json"
    text = path.read_text()
    edits = {
        text.replace('"category_id": 13', '"category_id": 14'): "category_id 14",
        text.replace('"bbox"', '"box"'): 'entry 1 of "annotations" lacks a bbox',
        text.replace('"id": 893', '"id": 900'): "two images have the id 900",
        "[" * 100000: "nested deeper",
    } | {text[:end]: "no JSON" for end in np.random.default_rng(1).integers(len(text), size=30)}
    for edited, cause in edits.items():
        path.write_text(edited)
        message = run(DATA_TOOL, "images ssd300", tmp_path, "train 1", status=2).stderr
        assert message.startswith(str(path)) and cause in message
