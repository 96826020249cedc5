/* Mock V4L2 webcams, loaded with LD_PRELOAD. They hide the machine's real ones.
 *
 * The directory $MOCK_WEBCAM_DIRECTORY holds, for /dev/videoN:
 *   dev/videoN       a FIFO, present while the camera is connected
 *   videoN.config    three lines: the pixel format (YUYV, GREY or META), the bus and the name
 *   videoN.frames    raw 640x480 frames, played in a loop
 *   videoN.FAULT     present during a fault: slow_open, busy, stalled, frozen or garbled
 * Each start of a stream appends "N FRAME_RATE" to streams.log.
 */
#define _GNU_SOURCE
#undef _FORTIFY_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/videodev2.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define CALL_REAL(name, ...) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))(__VA_ARGS__)

enum { WIDTH = 640, HEIGHT = 480, MAX_FRAME_SIZE = 2 * WIDTH * HEIGHT };
enum { MAX_BUFFERS = 4, MAX_DESCRIPTORS = 1024, DEFAULT_FRAME_RATE = 30 };

typedef struct {
    bool is_open, is_frozen;
    int index, frame_size, frame_rate;
    char format[8], bus[32], name[32];
    int queue[MAX_BUFFERS], queue_length;
    long sequence;
    double start_time;
} Device;

static Device devices[MAX_DESCRIPTORS];

static int fail_with(int error) {
    errno = error;
    return -1;
}

static double get_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

/* The result is valid until this thread's next call. */
static const char *format_path(const char *pattern, int index) {
    static __thread char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%s/", getenv("MOCK_WEBCAM_DIRECTORY"));
    snprintf(path + length, sizeof path - length, pattern, index);
    return path;
}

static bool has_file(const char *pattern, int index) {
    return access(format_path(pattern, index), F_OK) == 0;
}

/* Return N for /dev/videoN, and -1 for any other path. */
static int parse_index(const char *path) {
    int index;
    return path && sscanf(path, "/dev/video%d", &index) == 1 ? index : -1;
}

static Device *find_device(int descriptor) {
    bool is_mock = descriptor >= 0 && descriptor < MAX_DESCRIPTORS && devices[descriptor].is_open;
    return is_mock ? &devices[descriptor] : NULL;
}

/* The descriptor is a memory file, so that the caller's mmap of the buffers needs no mock. */
static int open_device(int index) {
    if (!has_file("dev/video%d", index)) return fail_with(ENOENT);
    while (has_file("video%d.slow_open", index)) usleep(50000);
    Device device = {.is_open = true, .index = index, .frame_rate = DEFAULT_FRAME_RATE};
    FILE *config = fopen(format_path("video%d.config", index), "r");
    int field_count = fscanf(config, "%4s %31s %31[^\n]", device.format, device.bus, device.name);
    fclose(config);
    if (field_count != 3) return fail_with(EIO);
    device.frame_size = strcmp(device.format, "GREY") ? MAX_FRAME_SIZE : WIDTH * HEIGHT;
    int descriptor = memfd_create("webcam", MFD_CLOEXEC);
    if (descriptor >= MAX_DESCRIPTORS || ftruncate(descriptor, MAX_BUFFERS * MAX_FRAME_SIZE))
        return fail_with(EMFILE);
    devices[descriptor] = device;
    return descriptor;
}

static void describe_buffer(const Device *device, struct v4l2_buffer *buffer) {
    buffer->length = buffer->bytesused = device->frame_size;
    buffer->m.offset = buffer->index * device->frame_size;
}

static void fill_buffer(Device *device, int descriptor, const struct v4l2_buffer *buffer) {
    int size = device->frame_size;
    char *pixels = mmap(NULL, size, PROT_WRITE, MAP_SHARED, descriptor, buffer->m.offset);
    /* As with real drivers, a frozen stream recovers only when the device is opened again. */
    device->is_frozen |= has_file("video%d.frozen", device->index);
    if (has_file("video%d.garbled", device->index)) {
        getrandom(pixels, size, 0);
    } else {
        int file = open(format_path("video%d.frames", device->index), O_RDONLY);
        long frame_count = lseek(file, 0, SEEK_END) / size;
        pread(file, pixels, size, device->is_frozen ? 0 : device->sequence % frame_count * size);
        close(file);
    }
    munmap(pixels, size);
}

static int dequeue_buffer(Device *device, int descriptor, struct v4l2_buffer *buffer) {
    if (has_file("video%d.stalled", device->index) || !device->queue_length)
        return fail_with(EAGAIN);
    double delay = device->start_time + (double)++device->sequence / device->frame_rate - get_time();
    if (delay > 0) usleep(delay * 1e6);
    else device->start_time -= delay;
    buffer->index = device->queue[0];
    memmove(device->queue, device->queue + 1, --device->queue_length * sizeof(int));
    describe_buffer(device, buffer);
    fill_buffer(device, descriptor, buffer);
    return 0;
}

static int start_stream(Device *device) {
    FILE *log = fopen(format_path("streams.log", 0), "a");
    fprintf(log, "%d %d\n", device->index, device->frame_rate);
    device->start_time = get_time();
    device->sequence = 0;
    return fclose(log);
}

static int query_capability(const Device *device, struct v4l2_capability *capability) {
    bool is_metadata = !strcmp(device->format, "META");
    *capability = (struct v4l2_capability){
        .driver = "uvcvideo",
        .capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_META_CAPTURE | V4L2_CAP_STREAMING |
                        V4L2_CAP_DEVICE_CAPS,
        .device_caps = V4L2_CAP_STREAMING |
                       (is_metadata ? V4L2_CAP_META_CAPTURE : V4L2_CAP_VIDEO_CAPTURE),
    };
    strcpy((char *)capability->card, device->name);
    strcpy((char *)capability->bus_info, device->bus);
    return 0;
}

static int handle_request(Device *device, int descriptor, unsigned request, void *argument) {
    if (!has_file("dev/video%d", device->index)) return fail_with(ENODEV);
    if (request == VIDIOC_QUERYCAP) return query_capability(device, argument);
    if (!strcmp(device->format, "META")) return fail_with(ENOTTY);
    const char *code = device->format;
    unsigned pixel_format = v4l2_fourcc(code[0], code[1], code[2], code[3]);
    switch (request) {
    case VIDIOC_ENUM_FMT: {
        struct v4l2_fmtdesc *description = argument;
        description->pixelformat = pixel_format;
        return description->index ? fail_with(EINVAL) : 0;
    }
    case VIDIOC_ENUM_FRAMESIZES: {
        struct v4l2_frmsizeenum *size = argument;
        size->type = V4L2_FRMSIZE_TYPE_DISCRETE;
        size->discrete = (struct v4l2_frmsize_discrete){WIDTH, HEIGHT};
        return size->index ? fail_with(EINVAL) : 0;
    }
    case VIDIOC_ENUM_FRAMEINTERVALS: {
        struct v4l2_frmivalenum *interval = argument;
        interval->type = V4L2_FRMIVAL_TYPE_DISCRETE;
        interval->discrete = (struct v4l2_fract){1, DEFAULT_FRAME_RATE};
        return interval->index ? fail_with(EINVAL) : 0;
    }
    case VIDIOC_S_FMT:
    case VIDIOC_G_FMT:
        if (request == VIDIOC_S_FMT && has_file("video%d.busy", device->index))
            return fail_with(EBUSY);
        ((struct v4l2_format *)argument)->fmt.pix = (struct v4l2_pix_format){
            .width = WIDTH,
            .height = HEIGHT,
            .pixelformat = pixel_format,
            .bytesperline = device->frame_size / HEIGHT,
            .sizeimage = device->frame_size,
        };
        return 0;
    case VIDIOC_S_PARM:
    case VIDIOC_G_PARM: {
        struct v4l2_fract *period = &((struct v4l2_streamparm *)argument)->parm.capture.timeperframe;
        if (request == VIDIOC_S_PARM) device->frame_rate = period->denominator / period->numerator;
        *period = (struct v4l2_fract){1, device->frame_rate};
        return 0;
    }
    case VIDIOC_REQBUFS: {
        struct v4l2_requestbuffers *buffers = argument;
        if (buffers->count > MAX_BUFFERS) buffers->count = MAX_BUFFERS;
        device->queue_length = 0;
        return 0;
    }
    case VIDIOC_QUERYBUF:
        describe_buffer(device, argument);
        return 0;
    case VIDIOC_QBUF:
        if (device->queue_length == MAX_BUFFERS) return fail_with(EINVAL);
        device->queue[device->queue_length++] = ((struct v4l2_buffer *)argument)->index;
        return 0;
    case VIDIOC_DQBUF:
        return dequeue_buffer(device, descriptor, argument);
    case VIDIOC_STREAMON:
        return start_stream(device);
    case VIDIOC_STREAMOFF:
        return 0;
    default:
        return fail_with(EINVAL);
    }
}

/* The functions below replace those of the C library. */

int open(const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = va_arg(arguments, mode_t);
    va_end(arguments);
    int index = parse_index(path);
    return index < 0 ? openat(AT_FDCWD, path, flags, mode) : open_device(index);
}

int open64(const char *path, int flags, ...) __attribute__((alias("open")));
int __open_2(const char *path, int flags) { return open(path, flags, 0); }
int __open64_2(const char *path, int flags) { return open(path, flags, 0); }

int close(int descriptor) {
    Device *device = find_device(descriptor);
    if (device) device->is_open = false;
    return CALL_REAL(close, descriptor);
}

int ioctl(int descriptor, unsigned long request, ...) {
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    Device *device = find_device(descriptor);
    return device ? handle_request(device, descriptor, request, argument)
                  : CALL_REAL(ioctl, descriptor, request, argument);
}

/* OpenCV selects on one descriptor, which is therefore the highest. */
int select(int count, fd_set *reads, fd_set *writes, fd_set *errors, struct timeval *timeout) {
    Device *device = find_device(count - 1);
    double deadline = get_time() + (timeout ? timeout->tv_sec : INT_MAX);
    while (device && has_file("video%d.stalled", device->index)) {
        if (get_time() > deadline) return 0;
        usleep(50000);
    }
    return CALL_REAL(select, count, reads, writes, errors, timeout);
}

DIR *opendir(const char *path) {
    bool is_device_directory = !strcmp(path, "/dev") || !strcmp(path, "/dev/");
    return CALL_REAL(opendir, is_device_directory ? format_path("dev", 0) : path);
}

/* Qt lists only special files, which is why the mock's are FIFOs. */
int statx(int directory, const char *path, int flags, unsigned mask, struct statx *result) {
    int index = parse_index(path);
    if (index >= 0) path = format_path("dev/video%d", index);
    return CALL_REAL(statx, directory, path, flags, mask, result);
}
