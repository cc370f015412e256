// COCO's "instances" files.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace mlcomply::runners {

// It is in pixels.
struct Rectangle {
  double left;
  double top;
  double width;
  double height;
};

struct Annotation {
  Rectangle place;
  int32_t label;  // This is the category's place among the sorted ids, from 1.
  bool crowd;
};

struct AnnotatedImage {
  int64_t id;
  std::string file;
  int64_t width;
  int64_t height;
  std::vector<Annotation> annotations{};
};

struct Annotations {
  std::vector<int64_t> category_ids;   // They are sorted.
  std::vector<AnnotatedImage> images;  // They are sorted by id.
};

// It streams, so that outlines take no memory. Throws an Error that names the file.
Annotations ReadAnnotations(const std::string& path);

}  // namespace mlcomply::runners
