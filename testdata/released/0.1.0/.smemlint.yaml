version: 1
checks: ['-cuda-implicit-warp-sync']
severities:
  cuda-smem-race: error
  cuda-smem-out-of-bounds: warning
exclude: [third_party]
arch: [sm_86]
flags: [-Iinclude, -DTILE=128]
assume: ['cols <= 16384', 'cols % 32 == 0']
assume-block: 96
possible: true
fail-on: error
fail-on-unanalysed: true
