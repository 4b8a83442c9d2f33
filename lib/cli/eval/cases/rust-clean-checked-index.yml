title: Take the median and not the mean of the timings
description: One slow run was dominating the figure. For an even count, the upper of the middle two is good enough.
files:
  src/timings.rs: |
    use std::time::Duration;

    pub fn typical(samples: &[Duration]) -> Option<Duration> {
        if samples.is_empty() {
            return None;
        }
        Some(samples.iter().sum::<Duration>() / samples.len() as u32)
    }
changes:
  src/timings.rs:
    - old: Some(samples.iter().sum::<Duration>() / samples.len() as u32)
      new: |-
        let mut sorted = samples.to_vec();
            sorted.sort_unstable();
            Some(sorted[sorted.len() / 2])
expect: []
