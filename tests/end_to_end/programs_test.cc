#include <csignal>
#include <filesystem>

#include "tests/support/support.h"

namespace mlcomply::testing {
namespace {

Exit Shell(const std::string& command) { return Child(Strings{"bash", "-c", command}).Wait(); }
Exit Check(const std::string& arguments) { return Shell("compliance/mlcomply check " + arguments); }
Exit Train(const std::string& arguments) { return Shell("runners/mlcomply-run train " + arguments); }

const std::string kShortRun =
    "--model fashion_resnet --data_name synthetic --batch_size 2 --num_batches 2 --num_eval_batches 1 ";
const std::string kLogged = "--ml_perf_compliance_logging ";

BOOST_AUTO_TEST_SUITE(programs_test)

BOOST_AUTO_TEST_CASE(TheReadmeProgramLogs) {
  const Exit exit = Shell("tests/end_to_end/readme_program");
  BOOST_TEST(exit.status == 0);
  EXPECT_CONTAINS(exit.out, R"("key": "run_stop")");
}

BOOST_AUTO_TEST_CASE(ResNet50PrintsALogThatPassesLevel2) {
  const Exit run = Train(
      "--model resnet50_v1.5 --data_name synthetic --batch_size 2 --num_batches 2 --num_eval_batches 1 " +
      kLogged);
  BOOST_TEST(run.status == 0);
  EXPECT_CONTAINS(run.out, R"(opt_learning_rate : { "deferred": true, "value": )");
  EXPECT_CONTAINS(run.out, R"(run_stop: {"success": false})");
  BOOST_TEST(CountOf(run.err, "ignoring") == 0U);
  const std::string path = ScratchPath("run.log");
  WriteFile(path, run.out);
  const Exit check = Check("--ruleset 0.5.0 --level 2 " + path);
  BOOST_TEST(check.status == 0, check.out);
}

BOOST_AUTO_TEST_CASE(WithoutTheFlagThereIsProgressAndNoRecord) {
  const Exit run = Train(kShortRun);
  BOOST_TEST(run.status == 0);
  BOOST_TEST(run.out == "");
  BOOST_TEST(run.err.find_first_of("\r\x1b") == std::string::npos);
  EXPECT_CONTAINS(run.err, "epoch 1  step 2/2  loss ");
  EXPECT_CONTAINS(run.err, "images/s");
}

BOOST_AUTO_TEST_CASE(TheLiveCheckWarnsOrAbortsWithAWholeLog) {
  const Exit warned = Train(kShortRun + kLogged);
  BOOST_TEST(warned.status == 0);
  BOOST_TEST(warned.err.find("error[wrong-value]: data_name") < warned.err.find("epoch 1"));
  BOOST_TEST(CountOf(Train(kShortRun + kLogged + "--live_check off").err, "error[") == 0U);
  const Exit aborted = Train(kShortRun + kLogged + "--live_check abort");
  BOOST_TEST(aborted.status == 1);
  BOOST_TEST(CountOf(aborted.out, "epoch_start") == 0U);
  EXPECT_CONTAINS(SplitLines(aborted.out).back(), R"("status": "aborted")");
  const std::string path = ScratchPath("run.log");
  WriteFile(path, warned.out);
  BOOST_TEST(Check("--follow " + path).status == 1);
  EXPECT_CONTAINS(Check("--partial - < <(head -c 900 " + path + ")").out, "records so far");
}

BOOST_AUTO_TEST_CASE(CtrlCEndsTheRunWithAWholeLog) {
  const Child run(Strings{"bash", "-c", "exec runners/mlcomply-run train --model fashion_resnet " + kLogged});
  BOOST_CHECK(Eventually([&] { return CountOf(run.out(), "train_loss") > 0; }));
  kill(run.pid(), SIGINT);
  const Exit exit = run.Wait();
  BOOST_TEST(exit.status == 130);
  EXPECT_CONTAINS(SplitLines(exit.out).back(), R"("status": "aborted")");
  BOOST_TEST(CountOf(exit.out, "INTERVAL_START") == CountOf(exit.out, "INTERVAL_END"));
}

BOOST_AUTO_TEST_CASE(WhatCannotRunExitsWith2AndLeavesNoLog) {
  const std::string path = ScratchPath("run.log");
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--model vgg", "fashion_resnet, resnet50_v1.5"},
           {"--model fashion_resnet --batch_size 0", "--batch_size"},
           {"--model fashion_resnet --num_epochs nan", "--num_epochs"},
           {"--model fashion_resnet --num_epochs 1 --num_batches 1", "excludes"},
           {"--model fashion_resnet --seed -1", "--seed"},
           {"--model fashion_resnet --ruleset 7.7.0", "no ruleset"},
           {"--model fashion_resnet --data_dir nowhere", "no such file"},
           {"--model resnet50_v1.5 --data_name fashion_mnist", "--data_name synthetic"}}) {
    const Exit run = Train(Joined({kLogged, "--log_file", path, arguments}));
    BOOST_TEST(run.status == 2, arguments);
    EXPECT_CONTAINS(run.err, cause);
    BOOST_TEST(!std::filesystem::exists(path));
  }
  BOOST_TEST(Train(kShortRun + kLogged + "> /dev/full").status == 2);
}

BOOST_AUTO_TEST_CASE(TheCheckerTakesFilesFoldersAndPipesAndExitsWithTheVerdict) {
  const std::string folder = ScratchPath("");
  const std::string demo = folder + "result_0.txt";
  BOOST_TEST(Train(kShortRun + kLogged + "--log_file " + demo).out == "");
  BOOST_TEST(Train(kShortRun + kLogged + "--log_file " + demo).status == 2);
  BOOST_TEST(Train(kShortRun + kLogged + "--if_log_exists overwrite --log_file " + demo).status == 0);
  const Exit json = Check("--format json " + demo);
  BOOST_TEST(json.status == 1);
  EXPECT_CONTAINS(json.out, R"("usage": "demo", "ruleset": "1.0.0")");
  EXPECT_CONTAINS(Check(folder).out, "FAIL " + demo);
  EXPECT_CONTAINS(Check("- < <(gzip < " + demo + ")").out, "FAIL -: demo 1.0.0");
  EXPECT_CONTAINS(Check("- < <(gzip < " + demo + " | head -c 300)").err, "cut off");
  EXPECT_CONTAINS(Check(demo + " missing.log").out, "2 logs: 0 passed, 1 failed, 1 not checked");
  for (const std::string& arguments :
       {std::string("missing.log"), ScratchPath(""), "--level 3 " + demo, "--ruleset 9 " + demo}) {
    BOOST_TEST(Check(arguments).status == 2, arguments);
  }
  BOOST_TEST(Check("/dev/null").status == 1);
}

BOOST_AUTO_TEST_CASE(ManyLogsComeInOneOrderAndTheCopyNeverReplacesALog) {
  const std::string folder = ScratchPath("");
  for (int i = 0; i < 40; ++i)
    WriteFile(folder + "result_" + std::to_string(i) + ".txt",
              std::string(i % 3 == 0 ? 1 << 20 : 0, '\n') + ":::MLLOG x\n");
  const std::string copy = ScratchPath("copy.txt");
  const Exit parallel = Check("-j 8 --quiet --log_output " + copy + " " + folder);
  BOOST_TEST(parallel.out == Check("-j 1 " + folder).out);
  BOOST_TEST(parallel.out.find("result_9.txt") < parallel.out.find("result_10.txt"));
  BOOST_TEST(parallel.out.ends_with("40 logs: 0 passed, 40 failed\n"));
  BOOST_TEST(parallel.err == "");
  BOOST_TEST(ReadFile(copy) == parallel.out);
  BOOST_TEST(Check("--log_output " + folder + "result_1.txt " + folder + "result_2.txt").status == 2);
  BOOST_TEST(ReadFile(folder + "result_1.txt") == ":::MLLOG x\n");
}

BOOST_AUTO_TEST_CASE(TheRunnerWritesASubmissionWhoseOnlyFaultsAreItsShortRuns) {
  const std::string root = ScratchPath("mlcomply");
  const std::string train =
      "--data_name synthetic --batch_size 2 --num_batches 1 --num_eval_batches 1 --submission " + root;
  BOOST_TEST(Train(train).status == 0);
  const Exit audit = Shell("compliance/mlcomply audit --usage demo --csv " + root + ".csv " + root);
  BOOST_TEST(audit.status == 1);
  EXPECT_CONTAINS(audit.out, "5 of 5 runs do not comply");
  for (const char* absent : {"system", "seed]", "wrong-run-count", "identity", "official-crash", "file-name"})
    BOOST_TEST(Shell("compliance/mlcomply audit " + root + " | grep -F '[' | grep -v '^   |' | grep -F '" +
                     absent + "'")
                   .out == "");
  BOOST_TEST(SplitLines(ReadFile(root + ".csv")).size() == 2U);
  EXPECT_CONTAINS(Shell("cat " + root + "/benchmarks/*/*/*/README.md").out,
                  "mlcomply-run train --data_name synthetic --batch_size 2");
  BOOST_TEST(Shell("compliance/mlcomply score " + root + "/results/*/*").status == 1);
  EXPECT_CONTAINS(Train(train).err, "holds logs already");
  const std::string over_a_log = "audit " + root + " --report " + root + "/results/*/*/result_0.txt";
  for (const std::string& arguments : {"score " + root, "audit " + root + "/results", over_a_log})
    BOOST_TEST(Shell("compliance/mlcomply " + arguments).status == 2, arguments);
}

BOOST_AUTO_TEST_CASE(DivergeReplacesOnlyFilesThatAreNamedAndOnlyWhole) {
  const std::string folder = ScratchPath("");
  BOOST_REQUIRE(Train(kShortRun + "--device cpu --train_dir " + folder + "model").status == 0);
  WriteFile(folder + "dump.txt", "fc\t{1}\t0\n");
  const auto diverge = [&](const std::string& flags, const std::string& limit = "unlimited") {
    return Shell("program=$PWD/runners/mlcomply-run; cd " + folder + "; ulimit -f " + limit +
                 "; $program diverge --model_dir model --tensor_file dump.txt " + flags);
  };
  const std::string result = diverge("").out;
  EXPECT_CONTAINS(result, "first difference: fc");
  BOOST_TEST(ReadFile(folder + "diff.txt") == result);
  for (const char* name : {"diff.txt", "tensor_output_py"}) WriteFile(folder + name, "mine");
  const Exit again = diverge("");
  BOOST_TEST((again.status == 1 && again.out == result));
  EXPECT_CONTAINS(again.err, "diff.txt exists, and does not get this result");
  EXPECT_CONTAINS(diverge("--output_tensor 1").err, "name it with --tensor_output_file");
  EXPECT_CONTAINS(diverge("--output_tensor 1 --tensor_output_file tensor_output_py", "4").err,
                  "File too large");
  BOOST_TEST(ReadFile(folder + "diff.txt") + ReadFile(folder + "tensor_output_py") == "minemine");
  BOOST_TEST(diverge("--output_file /dev/null").status == 1);
  diverge("--output_file diff.txt");
  BOOST_TEST(ReadFile(folder + "diff.txt") == result);
}

BOOST_AUTO_TEST_CASE(RulesSaysWhatALogMustHold) {
  const std::string rules = "compliance/mlcomply rules ";
  EXPECT_CONTAINS(Shell(rules + "llama31_8b | grep -A1 max_steps").out, "1200000");
  BOOST_TEST(CountOf(Shell(rules + "llama31_8b --division open").out, "max_steps") == 0U);
  EXPECT_CONTAINS(Shell(rules + "llama3.1_8b").err, "spell it llama31_8b");
  EXPECT_CONTAINS(Shell(rules + "bert --ruleset 6.1.0").err, "it is in: training 5.0.0");
}

BOOST_AUTO_TEST_CASE(WithoutAGpuTheRunnerSaysWhy) {
  const std::string run = "CUDA_VISIBLE_DEVICES=-1 runners/mlcomply-run ";
  EXPECT_CONTAINS(Shell(run + "train " + kShortRun).err, "using the CPU: ");
  for (const std::string& arguments :
       {"train --device cuda " + kShortRun, "train --use_fp16 " + kShortRun,
        "train --precision BF16 " + kShortRun, std::string("bench cudnn-function --device cuda")}) {
    const Exit exit = Shell(run + arguments);
    BOOST_TEST(exit.status == 2);
    BOOST_TEST(CountOf(exit.err, "NVIDIA driver") + CountOf(exit.err, "built without CUDA") > 0U, exit.err);
  }
}

BOOST_AUTO_TEST_CASE(TheCpuSaysThatItLacksAPrecision) {
  const std::string train = "runners/mlcomply-run train --device cpu " + kShortRun;
  BOOST_TEST(Shell(train + " --precision fp32 --use_fp16").status == 2);
  const Exit exit = Shell(train + " --precision tf32");
  BOOST_TEST(exit.status == 2);
  EXPECT_CONTAINS(exit.err, "tf32 needs a GPU, but --device is cpu");
  BOOST_TEST(Shell(train + " --precision fp32").status == 0);
}

BOOST_AUTO_TEST_CASE(RanksThatMpiDidNotStartAreRefused) {
  const std::string train = " runners/mlcomply-run train --device cpu " + kShortRun;
  const Exit exit = Shell("RANK=1 WORLD_SIZE=2" + train);
  BOOST_TEST(exit.status == 2);
  EXPECT_CONTAINS(exit.err, "WORLD_SIZE is 2");
  BOOST_TEST(Shell("RANK=0 WORLD_SIZE=1" + train).status == 0);
}

BOOST_AUTO_TEST_CASE(UnderSrunWithoutPmixTheRunnerNamesTheFlag) {
  const std::string task =
      "SLURM_JOBID=1 SLURM_STEP_ID=0 SLURM_NODELIST=localhost SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=0 "
      "runners/mlcomply-run train --device cpu " +
      kShortRun;
  const Exit exit = Shell(task);
  BOOST_TEST(exit.status == 2);
  EXPECT_CONTAINS(exit.err, "without PMIx, so MPI cannot join them; use srun --mpi=pmix");
  EXPECT_CONTAINS(Shell("PMI_SIZE=2 " + task).err, "if MPI fails to start, use srun --mpi=pmix");
}

BOOST_AUTO_TEST_CASE(TheCudnnBenchmarkTakesSeveralConfigurations) {
  const auto config = [](const std::string& pass) {
    return " '{name: cudnnConvolution" + pass +
           ", algo: 1, arrayLength: 2, convType: 0, inputType: 0, tensorOp: false, mode: 1, inputDims: [1, "
           "1, 2, 2], "
           "inputStride: [4, 4, 2, 1], outputDims: [1, 1, 2, 2], outputStride: [4, 4, 2, 1], filterDims: [1, "
           "1, 1, 1], "
           "padA: [0, 0], filterStrideA: [1, 1], dilationA: [1, 1]}'";
  };
  const std::string bench =
      "runners/mlcomply-run bench cudnn-function --device cpu --num_steps 1 --num_in_step 1 "
      "--enable_auto_algo --config_json_str";
  const Exit exit = Shell(bench + config("Forward") + config("BackwardFilter") + " --num_warmup 0");
  BOOST_TEST((exit.status == 0 && CountOf(exit.out, "[raw_data]: ") == 2), exit.out << exit.err);
  EXPECT_CONTAINS(Shell(bench + config("Forward") + config("Sideways")).err,
                  "argument 2 of --config_json_str");
}

BOOST_AUTO_TEST_CASE(TheCudnnBenchmarkRunsItsFloatDefaultsOnTheCpu) {
  EXPECT_CONTAINS(Shell("runners/mlcomply-run bench --list").out, "cudnn-function");
  BOOST_TEST(Shell("runners/mlcomply-run bench").status == 2);
  const std::string bench = "runners/mlcomply-run bench cudnn-function --device cpu ";
  const Exit exit = Shell(bench + "--warm_up 0 --num_test 1 --num_in_step 1");
  BOOST_TEST(exit.status == 0);
  BOOST_TEST(CountOf(exit.out, "[raw_data]: ") == 9U);
  BOOST_TEST(CountOf(exit.out, "[skipped]: ") == 9U);
  BOOST_TEST(CountOf(exit.out + exit.err, "Error") == 0U);
  const Exit bad = Shell(bench + "--config_json '{name: cudnnConvolutionForward}'");
  BOOST_TEST(bad.status == 2);
  EXPECT_CONTAINS(bad.err, "lacks algo, inputDims");
}

BOOST_AUTO_TEST_CASE(TagsPrintsTheRegistry) {
  EXPECT_CONTAINS(Shell("compliance/mlcomply tags | grep ^global_batch_size").out, "input_batch_size");
  const std::string ssd = Shell("compliance/mlcomply tags ssd300").out;
  BOOST_TEST((CountOf(ssd, "nms_threshold") == 1 && CountOf(ssd, "model_hp_relu") == 0));
  BOOST_TEST(Shell("compliance/mlcomply tags vgg").status == 2);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace mlcomply::testing
