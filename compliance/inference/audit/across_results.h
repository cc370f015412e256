#pragma once

#include <vector>

#include "compliance/inference/result/result.h"

namespace mlcomply::compliance::inference {

// Advises on two folders for one scenario, on one run under two systems, and on runs of `options.previous`.
// Throws an Error if one of those folders holds no run.
void AdviseAcrossResults(std::vector<Result>& results, const Options& options);

// Results with the same key had the same task and the same accelerator. It is empty for one that has no
// figure or no accelerator.
std::string PeerKey(const Result& result);

// It is the figure for each accelerator, or a latency as it is.
double ComparableFigure(const Result& result);

// For each result, this is how far that figure lies from the median of its peers, as a share of the median.
// It is 0 unless three or more closed results are peers.
std::vector<double> DeviationsFromPeers(const std::vector<Result>& results);

inline constexpr double kOutlierShare = 0.2;

}  // namespace mlcomply::compliance::inference
