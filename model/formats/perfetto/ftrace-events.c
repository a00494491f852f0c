#include "formats/perfetto/ftrace-events.h"

static const char *const layouts[] = {
    /* Markers */
    [3] = "print ip buf",

    /* Scheduling */
    [4] = "sched_switch prev_comm prev_pid prev_prio prev_state next_comm next_pid next_prio",
    [17] = "sched_wakeup comm pid prio success target_cpu",
    [18] = "sched_blocked_reason pid caller io_wait",
    [20] = "sched_waking comm pid prio success target_cpu",
    [114] = "sched_wakeup_new comm pid prio success target_cpu",
    [491] = "sched_migrate_task comm pid prio orig_cpu dest_cpu running load",

    /* Tasks and signals */
    [235] = "task_newtask pid comm clone_flags oom_score_adj",
    [236] = "task_rename pid oldcomm newcomm oom_score_adj",
    [237] = "sched_process_exec filename pid old_pid",
    [238] = "sched_process_exit comm pid tgid prio",
    [239] = "sched_process_fork parent_comm parent_pid child_comm child_pid",
    [240] = "sched_process_free comm pid prio",
    [241] = "sched_process_hang comm pid",
    [242] = "sched_process_wait comm pid prio",
    [324] = "signal_deliver code sa_flags sig",
    [325] = "signal_generate code comm group pid result sig",

    /* System calls */
    [329] = "sys_enter id args[]",
    [330] = "sys_exit id ret",

    /* Interrupts and deferred work */
    [21] = "ipi_entry reason",
    [22] = "ipi_exit reason",
    [23] = "ipi_raise target_cpus reason",
    [24] = "softirq_entry vec",
    [25] = "softirq_exit vec",
    [26] = "softirq_raise vec",
    [36] = "irq_handler_entry irq name handler",
    [37] = "irq_handler_exit irq ret",
    [553] = "hrtimer_expire_entry hrtimer now function",
    [554] = "hrtimer_expire_exit hrtimer",
    [557] = "timer_expire_entry timer now function baseclk",
    [558] = "timer_expire_exit timer",
    [56] = "workqueue_activate_work work function",
    [57] = "workqueue_execute_end work function",
    [58] = "workqueue_execute_start work function",
    [59] = "workqueue_queue_work work function - req_cpu cpu workqueue",

    /* Power */
    [11] = "cpu_frequency state cpu_id",
    [12] = "cpu_frequency_limits min_freq max_freq cpu_id",
    [13] = "cpu_idle state cpu_id",
    [16] = "clock_set_rate name state cpu_id",
    [14] = "clock_enable name state cpu_id",
    [15] = "clock_disable name state cpu_id",
    [332] = "gpu_frequency gpu_id state",
    [341] = "thermal_temperature id temp temp_prev thermal_zone",
    [113] = "suspend_resume action val start",

    /* Binder */
    [50] = "binder_transaction debug_id target_node to_proc to_thread reply code flags",
    [51] = "binder_transaction_received debug_id",
    [52] = "binder_set_priority proc thread old_prio new_prio desired_prio",
    [323] = "binder_transaction_alloc_buf data_size debug_id offsets_size extra_buffers_size",

    /* Memory */
    [35] = "lowmemory_kill comm pid pagecache_size pagecache_limit free",
    [46] = "mm_vmscan_direct_reclaim_begin order may_writepage gfp_flags",
    [47] = "mm_vmscan_direct_reclaim_end nr_reclaimed",
    [48] = "mm_vmscan_kswapd_wake nid order zid",
    [49] = "mm_vmscan_kswapd_sleep nid",
    [313] = "rss_stat member size curr mm_id",
    [326] = "oom_score_adj_update comm oom_score_adj pid",
    [359] = "rss_stat_throttled curr member mm_id size",
    [328] = "mm_event_record avg_lat count max_lat type",
    [334] = "mark_victim pid",
    [335] = "ion_stat buffer_id len total_allocated",
    [340] = "gpu_mem_total gpu_id pid size",
    [351] = "dma_heap_stat inode len total_allocated",

    /* Disks */
    [45] = "block_rq_issue dev sector nr_sector bytes rwbs comm cmd",
    [119] = "block_bio_queue dev sector nr_sector rwbs comm",
    [125] = "block_rq_complete dev sector nr_sector errors rwbs cmd error",
    [126] = "block_rq_insert dev sector nr_sector bytes rwbs comm cmd",
};

const char *
tl_pf_ftrace_layout(guint64 number)
{
  return number < G_N_ELEMENTS(layouts) ? layouts[number] : NULL;
}
