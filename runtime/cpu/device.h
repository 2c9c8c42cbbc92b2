/* What the confined child asks of its CPU device, beyond what any device does. */
#ifndef FX_RUNTIME_CPU_DEVICE_H
#define FX_RUNTIME_CPU_DEVICE_H

#include "runtime/cpu/pool.h"
#include "runtime/device.h"

/* Where a column is until it takes part in a move, or null for no column. It may be written
 * there until the next kernel runs. */
uint32_t *fx_cpu_words(FxDeviceColumn column);
/* See fx_memory_enlarge_pages. Its columns may then be elsewhere. */
void fx_cpu_enlarge_pages(FxDeviceBuffer *buffer);
/* See fx_pool_sleep. */
void fx_cpu_sleep(FxDevice *device);

#endif
