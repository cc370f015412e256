{
  global: mlcomply_*; *8mlcomply*;
  local: *;
};
