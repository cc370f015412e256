// The one door to libjpeg-turbo and libpng.
#include "runners/data/image_file.h"

#include <fmt/format.h>
#include <jpeglib.h>
#include <png.h>
// It must follow jpeglib.h, whose settings it reads.
#include <jerror.h>

#include <array>
#include <csetjmp>
#include <filesystem>
#include <fstream>

#include "base/status.h"

namespace mlcomply::runners {
namespace {

using Choose = std::function<Region(Extent)>;

std::string ReadBytes(const std::string& path) {
  std::error_code error;
  const size_t size = std::filesystem::file_size(path, error);
  if (error) throw Error(error.message());
  if (size > kMostImageFileBytes) throw Error("it is larger than the limit of 256 MiB");
  std::string bytes(size, 0);
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    throw Error(std::generic_category().message(errno));
  return bytes;
}

Region RegionOf(Extent whole, const Choose& choose) {
  if (whole.width * whole.height > kMostImagePixels)
    throw Error(fmt::format("its {}x{} pixels are more than the limit of 2^27", whole.width, whole.height));
  return choose(whole);
}

// Makes room for `region`, with `skipped` more pixels in each row before it, and `stored` in all.
RgbImage MakeRgbImage(Extent region, int64_t skipped, Extent stored) {
  const int64_t row_bytes = stored.width * RgbImage::kPixelBytes;
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): see RgbImage.
  auto memory = std::make_unique_for_overwrite<uint8_t[]>(row_bytes * stored.height);
  const uint8_t* first = memory.get() + skipped * RgbImage::kPixelBytes;
  return {region, row_bytes, first, std::move(memory)};
}

class Jpeg {
 public:
  explicit Jpeg(const std::string& path) : path_(path) {
    info_.err = jpeg_std_error(&errors_);
    info_.client_data = this;
    errors_.error_exit = [](j_common_ptr info) {
      std::longjmp(static_cast<Jpeg*>(info->client_data)->way_out_, 1);
    };
    errors_.emit_message = [](j_common_ptr info, int /*level*/) {
      static_cast<Jpeg*>(info->client_data)->Notice();
    };
    Call([&] { jpeg_create_decompress(&info_); });
  }
  Jpeg(const Jpeg&) = delete;
  Jpeg& operator=(const Jpeg&) = delete;
  ~Jpeg() { jpeg_destroy_decompress(&info_); }

  RgbImage Decode(const std::string& bytes, const Choose& choose) {
    Call([&] {
      jpeg_mem_src(&info_, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
      jpeg_read_header(&info_, TRUE);
    });
    // Looked for here, since most regions end before the file does.
    const size_t end_marker = bytes.rfind("\xFF\xD9");
    if (end_marker == std::string::npos || end_marker < bytes.size() - info_.src->bytes_in_buffer)
      throw Error("it is cut short");
    const Region region = RegionOf({info_.image_width, info_.image_height}, choose);
    const bool inks = info_.num_components == 4;
    info_.out_color_space = inks ? JCS_CMYK : JCS_EXT_RGBX;
    // It decodes a margin too, since colours at the edge of what is decoded are not blended with their
    // neighbours'.
    auto left = static_cast<JDIMENSION>(std::max<int64_t>(region.left - 2, 0));
    JDIMENSION width = std::min<JDIMENSION>(region.left + region.extent.width + 2, info_.image_width) - left;
    Call([&] {
      jpeg_start_decompress(&info_);
      jpeg_crop_scanline(&info_, &left, &width);
      jpeg_skip_scanlines(&info_, region.top);
    });
    RgbImage rgb = MakeRgbImage(region.extent, region.left - left, {width, region.extent.height});
    Call([&] {
      for (int64_t y = 0; y < region.extent.height; ++y) {
        JSAMPROW row = rgb.memory.get() + y * rgb.row_bytes;
        jpeg_read_scanlines(&info_, &row, 1);
      }
    });
    if (inks) MixInks(rgb);
    return rgb;
  }

 private:
  // `work` must hold nothing with a destructor, as a failure jumps out of it.
  template <class Work>
  void Call(const Work& work) {
    if (setjmp(way_out_) != 0) throw Error(Message());
    work();
  }

  std::string Message() {
    std::array<char, JMSG_LENGTH_MAX> text{};
    errors_.format_message(reinterpret_cast<j_common_ptr>(&info_), text.data());
    return text.data();
  }

  void Notice() {
    const int code = errors_.msg_code;
    if ((code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC) &&
        errors_.num_warnings++ == 0)
      std::fprintf(stderr, "mlcomply-run: warning: %s: %s; copy it again\n", path_.c_str(),
                   Message().c_str());
  }

  // Adobe's files store the light that an ink lets through, and others the ink.
  void MixInks(RgbImage& rgb) const {
    const uint8_t invert = info_.saw_Adobe_marker != 0 ? 0 : 255;
    for (int64_t at = 0; at < rgb.row_bytes * rgb.extent.height; at += RgbImage::kPixelBytes) {
      uint8_t* pixel = &rgb.memory[at];
      for (int channel = 0; channel < 3; ++channel)
        pixel[channel] = ((pixel[channel] ^ invert) * (pixel[3] ^ invert) + 127) / 255;
    }
  }

  const std::string& path_;
  jpeg_decompress_struct info_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf way_out_{};
};

RgbImage DecodePng(const std::string& bytes, const Choose& choose) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  const std::unique_ptr<png_image, void (*)(png_imagep)> release(&image, png_image_free);
  if (png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()) == 0) throw Error(image.message);
  const Extent whole{image.width, image.height};
  const Region region = RegionOf(whole, choose);
  image.format = PNG_FORMAT_RGBA;
  image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  RgbImage rgb = MakeRgbImage(region.extent, region.top * whole.width + region.left, whole);
  if (png_image_finish_read(&image, nullptr, rgb.memory.get(), 0, nullptr) == 0) throw Error(image.message);
  return rgb;
}

}  // namespace

RgbImage ReadImage(const std::string& path, const Choose& choose) {
  try {
    const std::string bytes = ReadBytes(path);
    if (bytes.starts_with("\x89PNG")) return DecodePng(bytes, choose);
    if (bytes.starts_with("\xFF\xD8")) return Jpeg(path).Decode(bytes, choose);
    throw Error(bytes.empty() ? "it is empty" : "it is neither JPEG nor PNG");
  } catch (const Error& error) {
    throw Error(
        fmt::format("{}: cannot read the image: {}; copy it again from the data set", path, error.what()));
  }
}

}  // namespace mlcomply::runners
