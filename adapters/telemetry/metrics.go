package telemetry

import (
	"net/http"
	"runtime"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// The bounds of buckets, in seconds. A run or a step may wait days for a person.
var (
	runBuckets    = []float64{.01, .1, .5, 1, 2.5, 5, 10, 30, 60, 300, 3600, 24 * 3600, 7 * 24 * 3600}
	taskBuckets   = []float64{.01, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 300}
	commitBuckets = []float64{.0005, .001, .0025, .005, .01, .025, .05, .1, .25, 1, 5}
)

// metrics take their labels from the home's files and from fixed lists, never from a run's data.
type metrics struct {
	registry *prometheus.Registry

	started, runs, tasks, tokens, cost, approvals, deliveries, events, commits *prometheus.CounterVec

	runTime, stepTime, taskTime *prometheus.HistogramVec
	commitTime                  prometheus.Histogram
	held                        prometheus.Gauge
	lost                        prometheus.Counter
}

func newMetrics(version string) metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return add.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	histogram := func(name, help string, buckets []float64, labels ...string) *prometheus.HistogramVec {
		return add.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets}, labels)
	}
	add.NewGauge(prometheus.GaugeOpts{
		Name: "bobbin_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": version, "go_version": runtime.Version()},
	}).Set(1)
	return metrics{
		registry:   registry,
		started:    counter("bobbin_runs_started_total", "Runs that began or were resumed.", "workflow", "source"),
		runs:       counter("bobbin_runs_total", "Runs that ended.", "workflow", "source", "status"),
		runTime:    histogram("bobbin_run_duration_seconds", "How long runs took, waits for people included.", runBuckets, "workflow"),
		stepTime:   histogram("bobbin_step_duration_seconds", "How long steps took, waits for people included.", runBuckets, "kind", "status"),
		tasks:      counter("bobbin_tasks_total", "Calls that steps made to the outside.", "kind", "outcome"),
		taskTime:   histogram("bobbin_task_duration_seconds", "How long those calls took.", taskBuckets, "kind"),
		tokens:     counter("bobbin_model_tokens_total", "Tokens that models read and wrote.", "workflow", "model", "direction"),
		cost:       counter("bobbin_model_cost_dollars_total", "What those tokens cost at the prices in the settings.", "workflow", "model"),
		approvals:  counter("bobbin_approvals_total", "Approvals that were decided or timed out.", "workflow", "ruling"),
		deliveries: counter("bobbin_deliveries_total", "Attempts to post, change or remove a message.", "platform", "operation", "outcome"),
		events:     counter("bobbin_events_total", "Messages, clicks and other events that were offered to an inbox.", "outcome"),
		commits:    counter("bobbin_commits_total", "Changes to conversations that were sent to the store.", "outcome"),
		commitTime: histogram("bobbin_commit_duration_seconds", "How long the store took over them.", commitBuckets).WithLabelValues().(prometheus.Histogram),
		held:       add.NewGauge(prometheus.GaugeOpts{Name: "bobbin_conversations_held", Help: "Conversations that this replica is working on."}),
		lost:       counter("bobbin_leases_lost_total", "Conversations that this replica neither released nor handed over.").WithLabelValues(),
	}
}

// WatchPlatform adds a platform, which is asked at each scrape whether it is connected.
func (m *Monitor) WatchPlatform(name string, connected func() bool) {
	promauto.With(m.registry).NewGaugeFunc(prometheus.GaugeOpts{
		Name: "bobbin_platform_connected", Help: "1 while the platform's events can arrive.", ConstLabels: prometheus.Labels{"platform": name},
	}, func() float64 {
		if connected() {
			return 1
		}
		return 0
	})
}

// Handler serves the metrics. It compresses nothing, since a compressor takes more
// memory than all of them.
func (m *Monitor) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{DisableCompression: true})
}
