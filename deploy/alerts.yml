# Alert rules for Prometheus. They expect the scrape job to be called throng.
groups:
  - name: throng
    rules:
      - alert: ThrongDown
        expr: up{job="throng"} == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} does not answer"}
      - alert: ThrongUnhealthy
        expr: throng_healthy == 0
        for: 10s
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} has a stuck thread, a world that keeps throwing, or saves that keep failing; /health says which"}
      - alert: ThrongRestarting
        expr: changes(process_start_time_seconds{job="throng"}[30m]) > 1
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} keeps restarting; its log says if it was stuck or out of memory"}
      - alert: ThrongStorageDown
        expr: throng_storage_up == 0
        for: 30s
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} refuses joins, because its database fails or is slow"}
      - alert: ThrongSavesFailed
        expr: increase(throng_drops_total{reason=~"save_failed|save_fenced"}[10m]) > 0
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} could not make some saves ({{ $labels.reason }})"}
      - alert: ThrongTicksSlow
        expr: histogram_quantile(0.99, rate(throng_tick_duration_seconds_bucket[5m])) > throng_tick_period_seconds
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} has ticks that overrun; record the flight recorder's SlowTick events"}
      - alert: ThrongTicksLate
        expr: histogram_quantile(0.99, rate(throng_tick_lateness_seconds_bucket[5m])) > 0.005
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} starts ticks over 5 ms late at p99"}
      - alert: ThrongWithoutEtcd
        expr: throng_cluster_etcd_up == 0
        for: 1m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} gets no answer from etcd, so no other server can take a dead one's tiles"}
      - alert: ThrongThreadBusy
        expr: rate(throng_thread_cpu_seconds_total[5m]) > 0.85
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} has {{ $labels.thread }} nearly always busy, which is normal only with --spin"}
      - alert: ThrongKernelDrops
        expr: rate(throng_kernel_drops_total[5m]) > 1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} loses datagrams to a full receive buffer; run throng doctor"}
      - alert: ThrongNearlyFull
        expr: throng_connections / throng_connections_limit > 0.9
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} is over 90% full"}
      - alert: ThrongCollecting
        expr: rate(jvm_gc_collection_seconds_sum{job="throng", gc!~".*Cycles"}[5m]) > 0.01
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} is paused for garbage collection over 1% of the time"}
