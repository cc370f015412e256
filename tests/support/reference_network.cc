#include "tests/support/reference_network.h"

#include <algorithm>
#include <cmath>

namespace mlcomply::testing {
namespace {

struct Position {
  int64_t image, channel, row, column;
};

struct Tensor {
  template <class Compute>
  Tensor(int64_t image_count, ImageShape image_shape, const Compute& compute)
      : images(image_count), shape(image_shape) {
    for (int64_t i = 0; i < images * shape.size(); ++i) {
      const int64_t pixels = shape.height * shape.width;
      values.push_back(compute(Position{i / shape.size(), i / pixels % shape.channels,
                                        i % pixels / shape.width, i % shape.width}));
    }
  }

  double At(Position p) const {
    return values[((p.image * shape.channels + p.channel) * shape.height + p.row) * shape.width + p.column];
  }

  // Calls visit(value, index within the window) where the window at `p` lies on the image.
  template <class Visit>
  void ForWindow(models::Window window, Position p, const Visit& visit) const {
    for (int64_t i = 0; i < window.size * window.size; ++i) {
      const int64_t row = p.row * window.stride - window.padding + i / window.size;
      const int64_t column = p.column * window.stride - window.padding + i % window.size;
      if (row >= 0 && row < shape.height && column >= 0 && column < shape.width)
        visit(At({p.image, p.channel, row, column}), i);
    }
  }

  double MeanOfPlane(int64_t image, int64_t channel, int power) const {
    const int64_t pixels = shape.height * shape.width;
    double sum = 0;
    for (int64_t i = 0; i < pixels; ++i) sum += std::pow(At({image, channel, 0, i}), power);
    return sum / static_cast<double>(pixels);
  }

  int64_t images;
  ImageShape shape;
  std::vector<double> values;
};

Tensor Convolve(const Tensor& x, ImageShape shape, models::Window window, const std::vector<double>& weights,
                const std::vector<double>& bias) {
  return {x.images, shape, [&](Position p) {
            double sum = bias.empty() ? 0 : bias[p.channel];
            for (int64_t from = 0; from < x.shape.channels; ++from) {
              const double* filter =
                  &weights[(p.channel * x.shape.channels + from) * window.size * window.size];
              x.ForWindow(window, {p.image, from, p.row, p.column},
                          [&](double value, int64_t i) { sum += value * filter[i]; });
            }
            return sum;
          }};
}

Tensor Normalize(const Tensor& x, const models::BatchNorm& op, const Parameters& parameters, bool training) {
  std::vector<double> mean = parameters[op.mean];
  std::vector<double> variance = parameters[op.variance];
  for (int64_t c = 0; training && c < x.shape.channels; ++c) {
    mean[c] = variance[c] = 0;
    for (int64_t image = 0; image < x.images; ++image) {
      mean[c] += x.MeanOfPlane(image, c, 1) / static_cast<double>(x.images);
      variance[c] += x.MeanOfPlane(image, c, 2) / static_cast<double>(x.images);
    }
    variance[c] -= mean[c] * mean[c];
  }
  return {x.images, x.shape, [&](Position p) {
            const int64_t c = p.channel;
            return (x.At(p) - mean[c]) / std::sqrt(variance[c] + op.epsilon) * parameters[op.scale][c] +
                   parameters[op.shift][c];
          }};
}

Tensor Compute(const models::Node& node, const std::vector<Tensor>& earlier, const Parameters& parameters,
               bool training) {
  const Tensor& x = earlier[node.inputs[0]];
  if (const auto* op = std::get_if<models::Convolution>(&node.op))
    return Convolve(x, node.shape, op->window, parameters[op->weights],
                    op->bias ? parameters[*op->bias] : std::vector<double>());
  if (const auto* op = std::get_if<models::Dense>(&node.op))
    return Convolve(x, node.shape, {}, parameters[op->weights], parameters[op->bias]);
  if (const auto* op = std::get_if<models::BatchNorm>(&node.op))
    return Normalize(x, *op, parameters, training);
  return {x.images, node.shape, [&](Position p) {
            if (std::holds_alternative<models::Relu>(node.op)) return std::max(x.At(p), 0.0);
            if (std::holds_alternative<models::Add>(node.op)) return x.At(p) + earlier[node.inputs[1]].At(p);
            if (std::holds_alternative<models::GlobalAveragePool>(node.op))
              return x.MeanOfPlane(p.image, p.channel, 1);
            double largest = -HUGE_VAL;
            x.ForWindow(std::get<models::MaxPool>(node.op).window, p,
                        [&](double value, int64_t) { largest = std::max(largest, value); });
            return largest;
          }};
}

}  // namespace

std::vector<double> ReferenceLogits(const models::Graph& graph, const Parameters& parameters,
                                    const runners::Examples& examples,
                                    const std::vector<runners::Pick>& batch, bool training) {
  std::vector<Tensor> tensors;
  tensors.emplace_back(std::ssize(batch), graph.shape(models::Graph::kInput), [&](Position p) {
    return PixelOf(examples, batch[p.image], p.row, p.column, p.channel);
  });
  for (size_t id = 1; id < graph.nodes().size(); ++id)
    tensors.push_back(Compute(graph.nodes()[id], tensors, parameters, training));
  return tensors.back().values;
}

double ReferenceLoss(const models::Graph& graph, const Parameters& parameters,
                     const runners::Examples& examples, const std::vector<runners::Pick>& batch) {
  const std::vector<double> logits = ReferenceLogits(graph, parameters, examples, batch, true);
  double total = 0;
  for (size_t i = 0; i < batch.size(); ++i) {
    const double* own = &logits[i * graph.classes()];
    double sum = 0;
    for (int64_t c = 0; c < graph.classes(); ++c) sum += std::exp(own[c]);
    total += std::log(sum) - own[LabelOf(examples, batch[i].example)];
  }
  return total / static_cast<double>(batch.size());
}

}  // namespace mlcomply::testing
