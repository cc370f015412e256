#include <algorithm>
#include <chrono>

#include "runners/backends/cpu/cpu_backend.h"
#include "runners/backends/cpu/workspace.h"

namespace mlcomply::runners {
namespace cpu {
namespace {

using Dims = dnnl::memory::dims;

Dims ToDims(const ConvolutionShape::Sizes& sizes) { return {sizes.begin(), sizes.end()}; }

// oneDNN only cross-correlates. A dense filter's windows, each reversed, make that a true convolution.
void FlipWindows(const ConvolutionShape& shape, std::vector<float>& filter) {
  const int64_t window = std::ssize(filter) / shape.w_dims[0] / shape.w_dims[1];
  for (auto start = filter.begin(); shape.flips_filter && start != filter.end(); start += window)
    std::reverse(start, start + window);
}

// The operands are brought into oneDNN's own layouts first, and that is not timed.
class OneDnnJob : public ConvolutionJob {
 public:
  OneDnnJob(const ConvolutionConfig& config, ConvolutionData data) : config_(config), data_(std::move(data)) {
    const ConvolutionShape& shape = config.shape;
    FlipWindows(shape, data_.w);
    const auto strided = [](const auto& dims, const auto& strides) {
      return Layout(ToDims(dims), dnnl::memory::data_type::f32, ToDims(strides));
    };
    given_ = {{strided(shape.x_dims, shape.x_strides), engine_, data_.x.data()},
              {MakeLayout(ToDims(shape.w_dims), shape.w_dims.size() == 4 ? Format::abcd : Format::abcde),
               engine_, data_.w.data()},
              {strided(shape.y_dims, shape.y_strides), engine_, data_.y.data()}};
    Plan();
  }

  double Run(int64_t calls) override {
    const auto start = std::chrono::steady_clock::now();
    for (int64_t call = 0; call < calls; ++call) call_.primitive.execute(stream_, call_.arguments);
    stream_.wait();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  std::vector<float> Result() override {
    Copy(OutputOf(config_.pass, own_), OutputOf(config_.pass, given_));
    std::vector<float> result = OutputOf(config_.pass, data_);
    if (config_.pass == ConvolutionPass::kBackwardFilter) FlipWindows(config_.shape, result);
    return result;
  }

 private:
  struct Memories {
    dnnl::memory x, w, y;
  };

  void Copy(dnnl::memory& from, dnnl::memory& to) {
    dnnl::reorder(from, to).execute(stream_, from, to);
    stream_.wait();
  }

  void Plan() {
    constexpr auto kDirect = dnnl::algorithm::convolution_direct;
    const ConvolutionShape& shape = config_.shape;
    const Layout x = MakeLayout(ToDims(shape.x_dims), Format::any);
    const Layout w = MakeLayout(ToDims(shape.w_dims), Format::any);
    const Layout y = MakeLayout(ToDims(shape.y_dims), Format::any);
    const Dims strides = ToDims(shape.window_strides);
    const Dims padding = ToDims(shape.padding);
    Dims gaps = ToDims(shape.dilation);  // oneDNN counts the gaps between a filter's elements.
    for (int64_t& gap : gaps) --gap;
    const auto forward = DescribeForward<dnnl::convolution_forward>(engine_, kDirect, x, w, y, strides, gaps,
                                                                    padding, padding);
    if (config_.pass == ConvolutionPass::kForward)
      return Bind(forward, DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_DST);
    if (config_.pass == ConvolutionPass::kBackwardData) {
      const auto data = DescribeBackward<dnnl::convolution_backward_data>(forward, kDirect, x, w, y, strides,
                                                                          gaps, padding, padding);
      return Bind(data, DNNL_ARG_DIFF_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_DIFF_DST);
    }
    const auto filter = DescribeBackward<dnnl::convolution_backward_weights>(forward, kDirect, x, w, y,
                                                                             strides, gaps, padding, padding);
    Bind(filter, DNNL_ARG_SRC, DNNL_ARG_DIFF_WEIGHTS, DNNL_ARG_DIFF_DST);
  }

  void Bind(const dnnl::primitive_desc& choice, int x_argument, int w_argument, int y_argument) {
    const auto take = [&](int argument, dnnl::memory& given) {
      dnnl::memory own(choice.query_md(dnnl::query::exec_arg_md, argument), engine_);
      Copy(given, own);
      return call_.arguments[argument] = own;
    };
    call_.primitive = dnnl::primitive(choice);
    own_ = {take(x_argument, given_.x), take(w_argument, given_.w), take(y_argument, given_.y)};
  }

  const ConvolutionConfig config_;
  ConvolutionData data_;
  dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
  dnnl::stream stream_{engine_};
  Memories given_;
  Memories own_;
  Call call_;
};

}  // namespace
}  // namespace cpu

std::unique_ptr<ConvolutionJob> MakeOneDnnJob(const ConvolutionConfig& config, const ConvolutionData& data) {
  return std::make_unique<cpu::OneDnnJob>(config, data);
}

}  // namespace mlcomply::runners
