# What a submission holds besides its logs. The facts are those of mlperf-logging 4.1.68.

# In these rounds the system descriptions and the seeds are checked.
checked: [1.0.0.., hpc 1.0.0.., demo 1.0.0]
# In these, the official script reads the top-level package_checker_params.
top_level_params: [2.0.0.., hpc 2.0.0.., demo 1.0.0]
# In these, the written rules ask for the framework's output in each log, and for the file that config_filename names.
whole_output: [6.1.0..]

system_fields: [submitter, division, status, system_name, number_of_nodes, host_processors_per_node,
  host_processor_model_name, host_processor_core_count, host_processor_vcpu_count, host_processor_frequency,
  host_processor_caches, host_processor_interconnect, host_memory_capacity, host_storage_type, host_storage_capacity,
  host_networking, host_networking_topology, host_memory_configuration, accelerators_per_node, accelerator_model_name,
  accelerator_host_interconnect, accelerator_frequency, accelerator_on-chip_memories, accelerator_memory_configuration,
  accelerator_memory_capacity, accelerator_interconnect, accelerator_interconnect_topology, cooling, hw_notes,
  framework, other_software_stack, operating_system, sw_notes]
# The official checker crashes unless these are strings.
text_fields: [submitter, system_name, host_processor_model_name, host_processor_core_count, accelerator_model_name,
  accelerators_per_node, framework]
status_rounds: [4.0.0.., demo 1.0.0]
statuses: [Available on-premise, Available cloud, "Research, Development, or Internal (RDI)", Preview]

# The benchmark folders, in the order of the summary's columns. Those that only the rule files know follow.
folders:
  0.6.0: [resnet, ssd, maskrcnn, gnmt, transformer, ncf, minigo]
  0.7.0: [bert, dlrm, gnmt, maskrcnn, minigo, resnet, ssd, transformer]
  1.0.0..2.1.0: [bert, dlrm, maskrcnn, minigo, resnet, ssd, rnnt, unet3d]
  3.0.0..3.1.0: [bert, dlrm_dcnv2, gpt3, maskrcnn, resnet, ssd, rnnt, unet3d]
  4.0.0: [bert, dlrm_dcnv2, gpt3, resnet, ssd, unet3d, stable_diffusion, llama2_70b_lora, gnn]
  4.1.0: [bert, dlrm_dcnv2, gpt3, ssd, stable_diffusion, llama2_70b_lora, gnn]
  5.0.0: [bert, dlrm_dcnv2, retinanet, stable_diffusion, llama2_70b_lora, rgat, llama31_405b]
  5.1.0: [llama31_8b, dlrm_dcnv2, retinanet, flux1, llama2_70b_lora, rgat, llama31_405b]
  6.0.0: [llama31_8b, dlrm_dcnv2, flux1, llama2_70b_lora, llama31_405b, gpt_oss_20b, deepseekv3_671b]
  6.1.0: [llama31_8b, flux1, llama2_70b_lora, gpt_oss_20b, deepseekv3_671b, qwen35_397b_grpo, dlrmv4]
