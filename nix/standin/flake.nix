{
  description = "Stands in for nixpkgs where that cannot be had, with the host's Go and tools. It needs --impure";

  outputs = _: rec {
    lib = import ./lib.nix;
    legacyPackages = lib.genAttrs (lib.platforms.linux ++ lib.platforms.darwin) (import ./pkgs.nix lib);
  };
}
