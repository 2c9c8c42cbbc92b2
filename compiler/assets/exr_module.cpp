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

using Pixel = std::array<float, 4>;

/* So that a header alone cannot take much memory. */
constexpr int widest_window = 1 << 20;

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

/* OpenEXR adds a pixel's x to the address of a row, and with a stride of 0 nothing for its y. */
template <typename Item> Item *origin_of(Item *row, int left) {
    return reinterpret_cast<Item *>(reinterpret_cast<uintptr_t>(row) -
                                    static_cast<uintptr_t>(left) * sizeof(Item));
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
          choice(best_layer(file)), header(file.header(choice.part)), data(header.dataWindow()) {
        if (choice.has_chroma && choice.part > 0)
            throw std::runtime_error("chroma in a later part is not supported");
        if (data.size().x >= widest_window || header.displayWindow().size().x >= widest_window)
            throw std::runtime_error("it is too large");
        pixels.resize(static_cast<size_t>(data.size().x) + 1);
    }

    void read_channels(int y) {
        if (!part) {
            Imf::FrameBuffer buffer;
            char *const origin = reinterpret_cast<char *>(origin_of(pixels.data(), data.min.x));
            for (size_t c = 0; c < 4; c++)
                if (!choice.channels[c].empty())
                    buffer.insert(
                        choice.channels[c],
                        Imf::Slice(Imf::FLOAT, origin + c * sizeof(float), sizeof(Pixel), 0));
            part = std::make_unique<Imf::InputPart>(file, choice.part);
            part->setFrameBuffer(buffer);
        }
        part->readPixels(y);
        if (choice.channels[1].empty())
            for (Pixel &pixel : pixels)
                pixel[1] = pixel[2] = pixel[0];
    }

    /* Only this class of the library reconstructs chroma. */
    void read_chroma(int y) {
        if (!rgba) {
            const std::string name = choice.prefix.substr(0, choice.prefix.rfind('.'));
            rgba = std::make_unique<Imf::RgbaInputFile>(chroma_stream, name, 0);
            halves.resize(pixels.size());
            rgba->setFrameBuffer(origin_of(halves.data(), data.min.x), 1, 0);
        }
        rgba->readPixels(y);
        for (size_t x = 0; x < pixels.size(); x++)
            pixels[x] = {halves[x].r, halves[x].g, halves[x].b, halves[x].a};
    }

    void read_row(int y, float *row) {
        const bool has_data = y >= data.min.y && y <= data.max.y;
        if (has_data)
            choice.has_chroma ? read_chroma(y) : read_channels(y);
        const Imath::Box2i &display = header.displayWindow();
        for (int x = display.min.x; x <= display.max.x; x++, row += 4) {
            const bool is_inside = has_data && x >= data.min.x && x <= data.max.x;
            const Pixel pixel = is_inside ? pixels[static_cast<size_t>(x - data.min.x)] : Pixel{};
            std::memcpy(row, pixel.data(), sizeof pixel);
            row[3] = choice.channels[3].empty() ? 1 : pixel[3];
        }
    }

    MemoryStream stream, chroma_stream;
    Imf::MultiPartInputFile file;
    const Choice choice;
    const Imf::Header &header;
    const Imath::Box2i data;
    std::vector<Pixel> pixels; /* a row of the data window */
    std::unique_ptr<Imf::InputPart> part;
    std::unique_ptr<Imf::RgbaInputFile> rgba;
    std::vector<Imf::Rgba> halves;
};

bool fx_exr_layer_open(FxExrLayer *layer, const void *bytes, size_t size) {
    *layer = {};
    return attempt(layer, [&] {
        layer->reader = new FxExrReader(bytes, size);
        const Imf::Header &header = layer->reader->header;
        layer->width = static_cast<uint32_t>(header.displayWindow().size().x) + 1;
        layer->height = static_cast<uint32_t>(header.displayWindow().size().y) + 1;
        const Imf::Chromaticities own =
            Imf::hasChromaticities(header) ? Imf::chromaticities(header) : Imf::Chromaticities();
        const Imath::V2f points[] = {own.red, own.green, own.blue, own.white};
        static_assert(sizeof points == sizeof layer->chromaticities, "each is an x and a y");
        std::memcpy(layer->chromaticities, points, sizeof points);
    });
}

bool fx_exr_layer_read(FxExrLayer *layer, uint32_t y, float *row) {
    const int top = layer->reader->header.displayWindow().min.y;
    return attempt(layer, [&] { layer->reader->read_row(top + static_cast<int>(y), row); });
}

void fx_exr_layer_close(FxExrLayer *layer) {
    delete layer->reader;
}
