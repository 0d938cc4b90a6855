# Calls a Home Manager module with some of its options set, and some of home.shell, and returns what it configures.
module: chosen: shell:
let
  lib = import ./lib.nix;
  result = module {
    inherit lib;
    pkgs = import ./pkgs.nix lib builtins.currentSystem;
    config.home.shell = lib.genAttrs [ "enableBashIntegration" "enableZshIntegration" "enableFishIntegration" ] (name: shell.${name} or true);
    config.programs.ompkit = builtins.mapAttrs (name: option: chosen.${name} or option.default) options;
  };
  options = result.options.programs.ompkit;
in
assert builtins.all (name: options ? ${name}) (builtins.attrNames chosen);
result.config
