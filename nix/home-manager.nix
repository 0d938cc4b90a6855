self:
{ config, lib, pkgs, ... }:
let
  cfg = config.programs.ompkit;
  toml = pkgs.formats.toml { };
  switchFor = shell: lib.mkOption {
    type = lib.types.bool;
    default = config.home.shell."enable${shell}Integration";
    defaultText = lib.literalExpression "config.home.shell.enable${shell}Integration";
    description = "Whether ${shell} gets the omp function, the key for the history, and completions.";
  };
  # A file, where "code init" would start a process in each new shell.
  sourceIf = enabled: shell: lib.mkIf enabled "source ${cfg.package}/share/ompkit/init.${shell}";
in
{
  options.programs.ompkit = {
    enable = lib.mkEnableOption "ompkit";
    package = lib.mkOption {
      type = lib.types.package;
      inherit (self.packages.${pkgs.stdenv.hostPlatform.system}) default;
      description = "The package to install.";
    };
    settings = lib.mkOption {
      inherit (toml) type;
      default = { };
      example.host.default = "tmux";
      description = "The content of code/config.toml. Anybody can read the Nix store, so name a token's file with a string.";
    };
    enableBashIntegration = switchFor "Bash";
    enableZshIntegration = switchFor "Zsh";
    enableFishIntegration = switchFor "Fish";
  };

  config = lib.mkIf cfg.enable {
    home.packages = [ cfg.package ];
    xdg.configFile."code/config.toml" = lib.mkIf (cfg.settings != { }) {
      source = toml.generate "ompkit-config.toml" cfg.settings;
    };
    programs = {
      bash.initExtra = sourceIf cfg.enableBashIntegration "bash";
      zsh.initContent = sourceIf cfg.enableZshIntegration "zsh";
      fish.interactiveShellInit = sourceIf cfg.enableFishIntegration "fish";
    };
  };
}
