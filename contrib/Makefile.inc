# What a system installs beside the programs.
