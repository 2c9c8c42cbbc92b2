#include "compiler/assets/exr_module.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <vector>

namespace {

class MemoryStream : public Imf::IStream {
  public:
    MemoryStream(const void *bytes, size_t size)
        : Imf::IStream("it"), bytes_(static_cast<const char *>(bytes)), size_(size) {}

    bool read(char to[], int count) override {
        if (count < 0 || at_ > size_ || static_cast<uint64_t>(count) > size_ - at_)
            throw std::runtime_error("it ends too soon");
        std::memcpy(to, bytes_ + at_, static_cast<size_t>(count));
        at_ += static_cast<uint64_t>(count);
        return at_ < size_;
    }
    uint64_t tellg() override {
        return at_;
    }
    void seekg(uint64_t at) override {
        at_ = at;
    }

  private:
    const char *bytes_;
    uint64_t size_, at_ = 0;
};

struct Choice {
    int rank = -1, part = 0;
    std::string prefix;                  /* with its dot */
    std::array<std::string, 4> channels; /* empty for those that it lacks */
    bool has_chroma = false;
};

/* Colour comes before luminance, and that before any lone channel. Among those, the layer with no
 * name comes first, then Blender's composite, and then its combined passes. */
Choice layer_of(const Imf::ChannelList &channels, const std::string &name) {
    Choice choice;
    const std::string &prefix = choice.prefix = name.substr(0, name.rfind('.') + 1);
    const std::string ending = name.substr(prefix.size());
    const auto sibling = [&](const char *upper, const char *lower) {
        const std::string other = prefix + (ending == "r" ? lower : upper);
        return channels.findChannel(other) ? other : std::string();
    };
    const bool is_red = ending == "R" || ending == "r";
    const bool is_luminance = ending == "Y";
    choice.channels = {name, is_red ? sibling("G", "g") : "", is_red ? sibling("B", "b") : "",
                       is_red || is_luminance ? sibling("A", "a") : ""};
    choice.has_chroma = is_luminance && !sibling("RY", "").empty();
    const auto is_named = [&](const char *text) { return prefix.find(text) != std::string::npos; };
    choice.rank = (choice.channels[1].empty() ? 4 * is_luminance : 8) +
                  (prefix.empty()                   ? 3
                   : is_named("Composite.Combined") ? 2
                                                    : is_named("Combined"));
    return choice;
}

Choice best_layer(const Imf::MultiPartInputFile &file) {
    Choice best;
    for (int part = 0; part < file.parts(); part++) {
        const Imf::Header &header = file.header(part);
        if (header.hasType() && Imf::isDeepData(header.type()))
            continue;
        for (auto each = header.channels().begin(); each != header.channels().end(); ++each) {
            Choice choice = layer_of(header.channels(), each.name());
            choice.part = part;
            best = choice.rank > best.rank ? choice : best;
        }
    }
    if (best.rank < 0)
        throw std::runtime_error("deep pixels are not supported");
    return best;
}

FxExrWindow window_of(const Imath::Box2i &box) {
    return {box.min.x, box.min.y, box.max.x, box.max.y};
}

/* OpenEXR adds a pixel's x to the address of a row, and with a stride of 0 nothing for its y. */
template <typename Pixel> Pixel *origin_of(Pixel *row, int32_t left, size_t stride) {
    return reinterpret_cast<Pixel *>(reinterpret_cast<uintptr_t>(row) -
                                     static_cast<uintptr_t>(left) * stride);
}

template <typename Work> bool attempt(FxExrLayer *layer, Work work) {
    try {
        work();
        return true;
    } catch (const std::exception &failure) {
        const char *const named = std::strstr(failure.what(), "\"it\". ");
        std::snprintf(layer->cause, sizeof layer->cause, "%s",
                      named ? named + std::strlen("\"it\". ") : failure.what());
        return false;
    }
}

} // namespace

struct FxExrReader {
    FxExrReader(const void *bytes, size_t size)
        : stream(bytes, size), chroma_stream(bytes, size), file(stream, 0, false),
          choice(best_layer(file)) {}

    void read_channels(const FxExrWindow &data, int32_t y, float *row) {
        Imf::InputPart part(file, choice.part);
        if (row != bound_row) {
            const size_t stride = 4 * sizeof(float);
            Imf::FrameBuffer buffer;
            for (size_t c = 0; c < 4; c++) {
                char *const origin =
                    reinterpret_cast<char *>(origin_of(row + c, data.left, stride));
                if (!choice.channels[c].empty())
                    buffer.insert(choice.channels[c], Imf::Slice(Imf::FLOAT, origin, stride, 0));
            }
            part.setFrameBuffer(buffer);
            bound_row = row;
        }
        part.readPixels(y);
    }

    /* Only this class of the library reconstructs chroma. */
    void read_chroma(const FxExrWindow &data, int32_t y, float *row) {
        if (!rgba) {
            const std::string name = choice.prefix.substr(0, choice.prefix.rfind('.'));
            rgba = std::make_unique<Imf::RgbaInputFile>(chroma_stream, name, 0);
            halves.resize(static_cast<size_t>(data.right - data.left) + 1);
            rgba->setFrameBuffer(origin_of(halves.data(), data.left, sizeof(Imf::Rgba)), 1, 0);
        }
        rgba->readPixels(y);
        for (const Imf::Rgba &pixel : halves)
            for (const half sample : {pixel.r, pixel.g, pixel.b, pixel.a})
                *row++ = sample;
    }

    MemoryStream stream, chroma_stream;
    Imf::MultiPartInputFile file;
    Choice choice;
    const float *bound_row = nullptr;
    std::unique_ptr<Imf::RgbaInputFile> rgba;
    std::vector<Imf::Rgba> halves;
};

bool fx_exr_layer_open(FxExrLayer *layer, const void *bytes, size_t size) {
    *layer = {};
    return attempt(layer, [&] {
        layer->reader = new FxExrReader(bytes, size);
        const Choice &choice = layer->reader->choice;
        const Imf::Header &header = layer->reader->file.header(choice.part);
        if (choice.has_chroma && choice.part > 0)
            throw std::runtime_error("chroma in a later part is not supported");
        layer->data = window_of(header.dataWindow());
        layer->display = window_of(header.displayWindow());
        const Imf::Chromaticities own =
            Imf::hasChromaticities(header) ? Imf::chromaticities(header) : Imf::Chromaticities();
        const Imath::V2f points[] = {own.red, own.green, own.blue, own.white};
        static_assert(sizeof points == sizeof layer->chromaticities, "each is an x and a y");
        std::memcpy(layer->chromaticities, points, sizeof points);
        layer->is_grey = choice.channels[1].empty() && !choice.has_chroma;
        layer->has_alpha = !choice.channels[3].empty();
    });
}

bool fx_exr_layer_read(FxExrLayer *layer, int32_t y, float *row) {
    FxExrReader *const reader = layer->reader;
    return attempt(layer, [&] {
        if (reader->choice.has_chroma)
            reader->read_chroma(layer->data, y, row);
        else
            reader->read_channels(layer->data, y, row);
    });
}

void fx_exr_layer_close(FxExrLayer *layer) {
    delete layer->reader;
}
