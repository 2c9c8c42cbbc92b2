#include "base/exr/module.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <memory>
#include <set>
#include <stdexcept>
#include <strings.h>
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
    int rank = 0, part = 0;
    std::string name, prefix;            /* the latter with its dot */
    std::array<std::string, 4> channels; /* empty for those that it lacks */
    bool has_chroma = false;
};

/* Colour comes before luminance, and that before vectors and lone channels. */
enum {
    NAME_RANKS = 8,
    LUMINANCE_RANK = NAME_RANKS,
    COLOR_RANK = 2 * NAME_RANKS
};

/* What renderers and compositors call the finished picture. */
int rank_of_name(const std::string &name) {
    if (name.empty() || name.find("Composite.Combined") != std::string::npos)
        return name.empty() ? 3 : 2;
    const std::string last = name.substr(name.rfind('.') + 1);
    for (const char *usual : {"Combined", "beauty", "C", "Ci", "rgba", "rgb", "FinalImage"})
        if (strcasecmp(last.c_str(), usual) == 0)
            return 1;
    return 0;
}

/* The layer that a channel leads, or else that channel alone. */
Choice layer_of(const Imf::Header &header, const std::string &channel) {
    static const std::array<const char *, 4> spellings[] = {{"R", "G", "B", "A"},
                                                            {"r", "g", "b", "a"},
                                                            {"red", "green", "blue", "alpha"},
                                                            {"Red", "Green", "Blue", "Alpha"},
                                                            {"X", "Y", "Z", "A"},
                                                            {"x", "y", "z", "a"}};
    Choice choice;
    const std::string &prefix = choice.prefix = channel.substr(0, channel.rfind('.') + 1);
    const std::string ending = channel.substr(prefix.size());
    const auto sibling = [&](const char *other) {
        return header.channels().findChannel(prefix + other) ? prefix + other : std::string();
    };
    const std::string group = !prefix.empty()    ? prefix.substr(0, prefix.size() - 1)
                              : header.hasName() ? header.name()
                                                 : "";
    const int renown = 2 * rank_of_name(group) + prefix.empty(); /* a part may have any name */
    choice.name = channel;
    choice.channels = {channel};
    for (const auto &each : spellings)
        if (ending == each[0] && !sibling(each[1]).empty()) {
            choice.name = group;
            choice.channels = {channel, sibling(each[1]), sibling(each[2]), sibling(each[3])};
            choice.rank = ending == "X" || ending == "x" ? 1 : COLOR_RANK + renown;
        }
    if (ending == "Y" && sibling("X").empty()) {
        choice.name = group;
        choice.channels[3] = sibling("A");
        choice.has_chroma = !sibling("RY").empty();
        choice.rank = (choice.has_chroma ? COLOR_RANK : LUMINANCE_RANK) + renown;
    }
    return choice;
}

std::vector<Choice> layers_of(const Imf::MultiPartInputFile &file) {
    std::vector<Choice> layers;
    for (int part = 0; part < file.parts(); part++) {
        const Imf::Header &header = file.header(part);
        if (header.hasType() && Imf::isDeepData(header.type()))
            continue;
        for (auto each = header.channels().begin(); each != header.channels().end(); ++each) {
            layers.push_back(layer_of(header, each.name()));
            layers.back().part = part;
        }
    }
    if (layers.empty())
        throw std::runtime_error("deep pixels are not supported");
    std::stable_sort(layers.begin(), layers.end(),
                     [](const Choice &a, const Choice &b) { return a.rank > b.rank; });
    return layers;
}

/* Without the channels that are parts of a layer before them. */
std::string names_of(const std::vector<Choice> &layers) {
    std::string names;
    std::set<std::string> listed = {""};
    for (const Choice &layer : layers) {
        if (!layer.name.empty() && (layer.rank > 0 || !listed.count(layer.name)))
            names += (names.empty() ? "\"" : ", \"") + layer.name + '"';
        listed.insert(layer.channels.begin(), layer.channels.end());
    }
    return names;
}

/* The first if none has that name. */
const Choice &layer_named(const std::vector<Choice> &layers, const char *wanted) {
    const auto found = std::find_if(layers.begin(), layers.end(), [&](const Choice &layer) {
        return wanted && layer.name == wanted;
    });
    return found == layers.end() ? layers.front() : *found;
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
    FxExrReader(const void *bytes, size_t size, const char *wanted)
        : stream(bytes, size), chroma_stream(bytes, size), file(stream, 0, false),
          layers(layers_of(file)), names(names_of(layers)), choice(layer_named(layers, wanted)),
          header(file.header(choice.part)), data(header.dataWindow()) {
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
    const std::vector<Choice> layers; /* the likeliest first */
    const std::string names;
    const Choice &choice;
    const Imf::Header &header;
    const Imath::Box2i data;
    std::vector<Pixel> pixels; /* a row of the data window */
    std::unique_ptr<Imf::InputPart> part;
    std::unique_ptr<Imf::RgbaInputFile> rgba;
    std::vector<Imf::Rgba> halves;
};

bool fx_exr_layer_open(FxExrLayer *layer, const void *bytes, size_t size, const char *wanted) {
    *layer = {};
    return attempt(layer, [&] {
        layer->reader = new FxExrReader(bytes, size, wanted);
        const std::vector<Choice> &layers = layer->reader->layers;
        layer->name = layer->reader->choice.name.c_str();
        layer->names = layer->reader->names.c_str();
        layer->is_guess = !wanted && layers.size() > 1 && layers[0].rank == layers[1].rank;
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
