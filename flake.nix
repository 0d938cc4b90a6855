{
  description = "Find, follow, launch and resume the sessions of coding agents";

  inputs.nixpkgs.url = "github:NixOS/nixpkgs/nixos-unstable";

  outputs =
    { self, nixpkgs }:
    let
      inherit (nixpkgs) lib;
      # nixpkgs no longer has x86_64-darwin.
      systems = [ "x86_64-linux" "aarch64-linux" "aarch64-darwin" ];
      forEachSystem = f: lib.genAttrs systems (system: f nixpkgs.legacyPackages.${system});
      packageFor = pkgs: pkgs.callPackage ./nix/package.nix { };
    in
    {
      packages = forEachSystem (pkgs: rec {
        ompkit = packageFor pkgs;
        default = ompkit;
      });

      apps = forEachSystem (
        pkgs:
        let
          app = name: {
            type = "app";
            program = "${packageFor pkgs}/bin/${name}";
          };
        in
        lib.genAttrs [ "code" "omp-sessions" "omp-resolve" "omp-tail" ] app // { default = app "code"; }
      );

      checks = forEachSystem (pkgs: {
        tests = pkgs.callPackage ./nix/package.nix { doCheck = true; };
      });

      devShells = forEachSystem (pkgs: {
        default = pkgs.mkShell {
          packages = (packageFor pkgs).testTools ++ [ pkgs.go pkgs.gopls pkgs.golangci-lint pkgs.shellcheck pkgs.statix pkgs.deadnix ];
        };
      });

      overlays.default = final: _prev: { ompkit = packageFor final; };

      homeModules.default = import ./nix/home-manager.nix self;
    };
}
