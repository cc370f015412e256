#pragma once

namespace mlcomply {

// Returns this process's place in its job, as its launcher says, or 0 outside a job. One process of a job
// gets 0. Under Lightning's launcher, two others may get the same number.
int Rank();

// Returns how many processes the job has, as its launcher says, or 1 outside a job.
int WorldSize();

}  // namespace mlcomply
