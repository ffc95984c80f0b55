// The only file that knows Dear ImGui.
#include "gui.h"

#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

namespace {

constexpr float font_size = 15, label_share = 0.36F;
constexpr ImGuiWindowFlags fixed_flags = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                         ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing;

struct {
    bool keeps_transcript, ignores_input;
    float next_width;
} state;

std::string &transcript() {
    static std::string lines;
    return lines;
}

std::vector<std::string> &path() {
    static std::vector<std::string> names;
    return names;
}

ImVec2 vec(point at) { return {at.x, at.y}; }
ImVec2 low(rect area) { return {area.x, area.y}; }
ImVec2 high(rect area) { return {area.x + area.width, area.y + area.height}; }
rect between(ImVec2 from, ImVec2 to) { return {from.x, from.y, to.x - from.x, to.y - from.y}; }
ImU32 packed(uint32_t color) { return (color & 0xFF00FF00U) | (color >> 16 & 0xFFU) | (color & 0xFFU) << 16; }
bool is_hidden(const char *label) { return label[0] == '#' && label[1] == '#'; }
const char *name_of(const char *label) { return is_hidden(label) ? label + 2 : label; }
std::string hidden(const char *label) { return std::string("##") + name_of(label); }

ImU32 ink(gui_tone tone) {
    constexpr uint32_t inks[] = {GUI_INK, GUI_FAINT_INK, GUI_GOOD_INK, GUI_BAD_INK};
    return packed(inks[tone]);
}

/// Lists the last widget.
void note(const char *label, const char *text) {
    if (state.keeps_transcript) gui_mark(label, text, between(ImGui::GetItemRectMin(), ImGui::GetItemRectMax()));
}

bool noted(bool result, const char *label, const char *text) {
    note(label, text);
    return result;
}

bool entered(bool is_open, const char *label) {
    if (!is_open) return false;
    path().emplace_back(name_of(label));
    const ImRect area = ImGui::GetCurrentWindow()->Rect();
    gui_mark("", "", between(area.Min, area.Max));
    return true;
}

ImDrawList *canvas() { return path().empty() ? ImGui::GetBackgroundDrawList() : ImGui::GetWindowDrawList(); }

/// Puts a field's label on its left, and gives the field's width.
float begin_field(const char *label, float label_width = 0) {
    if (!is_hidden(label)) {
        const float left = ImGui::GetCursorPosX(), own_width = ImGui::CalcTextSize(label).x + 6;
        const bool follows = ImGui::GetCurrentWindow()->DC.CursorPos.y == ImGui::GetItemRectMin().y;
        if (label_width == 0) label_width = follows ? own_width : ImGui::GetContentRegionAvail().x * label_share;
        ImGui::PushStyleColor(ImGuiCol_Text, ink(GUI_FAINT));
        ImGui::TextUnformatted(label);
        ImGui::PopStyleColor();
        ImGui::SameLine();
        ImGui::SetCursorPosX(left + std::max(label_width, own_width));
    }
    const float wanted = state.next_width;
    state.next_width = 0;
    return wanted > 0 ? wanted : std::max(1.0F, ImGui::GetContentRegionAvail().x + wanted);
}

/// Gives the name of the field itself.
std::string field(const char *label) {
    ImGui::AlignTextToFramePadding();
    ImGui::SetNextItemWidth(begin_field(label));
    return hidden(label);
}

unsigned outcome(bool has_changed) {
    return (has_changed ? GUI_CHANGED : 0) | (ImGui::IsItemDeactivatedAfterEdit() ? GUI_DONE : 0) |
           (ImGui::IsItemActive() ? GUI_ACTIVE : 0);
}

unsigned text_outcome(const char *label, const char *text, bool was_entered) {
    note(label, text);
    return outcome(ImGui::IsItemEdited()) | (was_entered ? GUI_ENTERED : 0);
}

/// Of one of `count` fields that stand side by side, which it makes the next widget.
std::string column(const char *label, int index, int count, float whole_width) {
    constexpr float gap = 3;
    if (index > 0) ImGui::SameLine(0, gap);
    ImGui::SetNextItemWidth((whole_width + gap) / static_cast<float>(count) - gap);
    return count == 1 ? label : label + ("/" + std::to_string(index));
}

/// Lies over the next field, and hands it the keyboard after a click that was no drag.
void cover_for_dragging(const std::string &name, gui_value &value) {
    constexpr float least_drag = 3;
    const ImVec2 corner = ImGui::GetCursorScreenPos(), size = {ImGui::CalcItemWidth(), ImGui::GetFrameHeight()};
    const ImRect area(corner, {corner.x + size.x, corner.y + size.y});
    const ImGuiID id = ImGui::GetID(("drag" + name).c_str());
    bool is_hovered = false, is_held = false;
    ImGui::KeepAliveID(id);
    const bool is_released = ImGui::ButtonBehavior(area, id, &is_hovered, &is_held);
    const bool has_moved = ImGui::GetIO().MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] > least_drag * least_drag;
    if (is_hovered || is_held) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (is_released && !has_moved) ImGui::SetKeyboardFocusHere();
    if (!is_held || !has_moved) return;
    value.outcome = GUI_ACTIVE | GUI_CHANGED;
    value.dragged = ImGui::GetIO().MouseDelta.x;
}

/// For the last field. A number that is cut short must not pass for a smaller one.
void mark_if_cut(const char *text) {
    const ImVec2 padding = ImGui::GetStyle().FramePadding, end = ImGui::GetItemRectMax();
    if (ImGui::CalcTextSize(text).x <= ImGui::GetItemRectSize().x - padding.x) return;
    const ImVec2 start = {end.x - ImGui::CalcTextSize("..").x - 2, ImGui::GetItemRectMin().y};
    canvas()->AddRectFilled(start, end, ImGui::GetColorU32(ImGuiCol_FrameBg), ImGui::GetStyle().FrameRounding);
    canvas()->AddText({start.x, start.y + padding.y}, ink(GUI_PLAIN), "..");
    gui_tooltip(text);
}

/// ImGui forgets what was typed once another widget has taken over, so that is kept here for one more frame.
void edit_value(const std::string &name, gui_value &value, bool can_drag) {
    struct typing {
        std::string text;
        int frame;
    };
    static std::map<ImGuiID, typing> typed;
    const std::string given = value.text;
    const ImGuiID id = ImGui::GetID(name.c_str());
    const auto last = typed.extract(id);
    const bool was_typing = !last.empty() && last.mapped().frame == ImGui::GetFrameCount() - 1;
    if (was_typing) ImStrncpy(value.text, last.mapped().text.c_str(), value.capacity);
    if (can_drag && !was_typing) cover_for_dragging(name, value);
    ImGui::InputText(name.c_str(), value.text, value.capacity, ImGuiInputTextFlags_AutoSelectAll);
    if (ImGui::IsItemActive()) {
        typed[id] = {value.text, ImGui::GetFrameCount()};
        value.outcome = GUI_ACTIVE;
    } else if (given != value.text) {
        value.outcome = GUI_DONE;
    }
}

std::string hex_of(const float *channels) {
    char text[8];
    const ImU32 color = packed(ImGui::ColorConvertFloat4ToU32({channels[0], channels[1], channels[2], 0}));
    ImFormatString(text, sizeof text, "#%06X", color);
    return text;
}

void load_font(float pixels_per_point) {
    static const ImWchar ranges[] = {0x20, 0x24F, 0x370, 0x4FF, 0x2010, 0x2026, 0x2190, 0x2193, 0};
    for (const char *file : {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf",
                             "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf"}) {
        SDL_RWops *probe = SDL_RWFromFile(file, "rb");
        if (probe == nullptr) continue;
        SDL_RWclose(probe);
        ImGui::GetIO().Fonts->AddFontFromFileTTF(file, font_size * pixels_per_point, nullptr, ranges);
        ImGui::GetIO().FontGlobalScale = 1 / pixels_per_point;
        return;
    }
}

void paint(uint32_t color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) ImGui::GetStyle().Colors[part] = ImGui::ColorConvertU32ToFloat4(packed(color));
}

void set_theme() {
    ImGuiStyle &style = ImGui::GetStyle();
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 3;
    style.FramePadding = {6, 3};
    style.ItemSpacing = {6, 4};
    style.ScrollbarSize = 11;
    style.WindowBorderSize = 0;
    style.WindowMinSize = {1, 1};
    paint(GUI_INK, {ImGuiCol_Text, ImGuiCol_CheckMark});
    paint(GUI_FAINT_INK, {ImGuiCol_TextDisabled});
    paint(GUI_PAPER, {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_MenuBarBg, ImGuiCol_ScrollbarBg});
    paint(GUI_FIELD, {ImGuiCol_FrameBg, ImGuiCol_Header, ImGuiCol_TitleBg});
    paint(GUI_HOVERED, {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_HeaderHovered,
                        ImGuiCol_Separator, ImGuiCol_Border});
    paint(GUI_ACCENT, {ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_TitleBgActive,
                       ImGuiCol_SliderGrab, ImGuiCol_PlotHistogram});
    paint(0x80000000U, {ImGuiCol_ModalWindowDimBg});
}

/// SDL's own state has run ahead of the events that this frame took, so all of it is overwritten.
void feed(const controls &input) {
    ImGuiIO &io = ImGui::GetIO();
    io.MousePos = state.ignores_input ? ImVec2(-FLT_MAX, -FLT_MAX) : vec(input.pointer);
    io.MouseWheel = input.now.wheel;
    std::copy_n(input.buttons, MOUSE_BUTTONS, io.MouseDown);
    std::copy_n(input.keys, SDL_NUM_SCANCODES, io.KeysDown);
    io.KeyCtrl = (input.modifiers & WITH_CTRL) != 0;
    io.KeyShift = (input.modifiers & WITH_SHIFT) != 0;
    io.KeyAlt = (input.modifiers & WITH_ALT) != 0;
    io.AddInputCharactersUTF8(input.now.text);
}

struct recaller {
    gui_recall_fn *recall;
    void *user;
};

int on_recall(ImGuiInputTextCallbackData *data) {
    const auto *source = static_cast<recaller *>(data->UserData);
    const char *text = source->recall(source->user, data->EventKey == ImGuiKey_UpArrow ? -1 : 1);
    if (text == nullptr) return 0;
    data->DeleteChars(0, data->BufTextLen);
    data->InsertChars(0, text);
    return 0;
}

} // namespace

bool gui_start(SDL_Window *handle, SDL_GLContext context) {
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigDragClickToInputText = true;
    io.ConfigInputTextCursorBlink = false; // A still window draws nothing.
    io.ConfigWindowsMoveFromTitleBarOnly = true;
    int points = 1, pixels = 1;
    SDL_GetWindowSize(handle, &points, nullptr);
    SDL_GL_GetDrawableSize(handle, &pixels, nullptr);
    load_font(static_cast<float>(pixels) / static_cast<float>(points));
    set_theme();
    return ImGui_ImplSDL2_InitForOpenGL(handle, context) && ImGui_ImplOpenGL3_Init("#version 300 es");
}

void gui_stop() {
    if (ImGui::GetCurrentContext() == nullptr) return;
    if (ImGui::GetIO().BackendRendererUserData != nullptr) ImGui_ImplOpenGL3_Shutdown();
    if (ImGui::GetIO().BackendPlatformUserData != nullptr) ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
}

void gui_begin_frame(const controls *input, double elapsed_seconds) {
    transcript().clear();
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    ImGui::GetIO().DeltaTime = std::max(static_cast<float>(elapsed_seconds), 1e-6F);
    feed(*input);
    ImGui::NewFrame();
    if (state.ignores_input) ImGui::FocusWindow(nullptr);
    GImGui->DimBgRatio = GImGui->DimBgRatio > 0 ? 1 : 0; // Fading would need frames.
}

void gui_end_frame() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool gui_wants_mouse() { return ImGui::GetIO().WantCaptureMouse; }

bool gui_wants_keys() { return ImGui::GetIO().WantTextInput || !GImGui->OpenPopupStack.empty(); }

bool gui_is_typing() { return ImGui::GetIO().WantTextInput && GImGui->ActiveId != 0 && GImGui->OpenPopupStack.empty(); }

void gui_leave_field() { ImGui::ClearActiveID(); }

void gui_ignore_input(bool ignores) { state.ignores_input = ignores; }

void gui_begin_panel(const char *label, rect area, bool is_bar) {
    ImGui::SetNextWindowPos(low(area));
    ImGui::SetNextWindowSize({area.width, area.height});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(8, is_bar ? 4 : 8));
    const ImGuiWindowFlags bar_flags = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
    ImGui::Begin(label, nullptr, fixed_flags | ImGuiWindowFlags_NoBringToFrontOnFocus | (is_bar ? bar_flags : 0));
    ImGui::PopStyleVar();
    entered(true, label);
}

void gui_begin_overlay(const char *label, point at, point anchor, bool takes_mouse) {
    ImGui::SetNextWindowPos(vec(at), ImGuiCond_Always, vec(anchor));
    ImGui::SetNextWindowBgAlpha(0.85F);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 4);
    ImGui::Begin(label, nullptr,
                 fixed_flags | ImGuiWindowFlags_AlwaysAutoResize | (takes_mouse ? 0 : ImGuiWindowFlags_NoInputs));
    ImGui::PopStyleVar();
    entered(true, label);
}

bool gui_begin_window(const char *label, point size, bool *is_open) {
    if (!*is_open) return false;
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_FirstUseEver, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({std::min(size.x, screen.x), std::min(size.y, screen.y)}, ImGuiCond_FirstUseEver);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    ImGui::Begin(label, is_open, ImGuiWindowFlags_NoCollapse);
    ImGui::PopStyleVar();
    return entered(true, label);
}

void gui_end_panel() {
    path().pop_back();
    ImGui::End();
}

void gui_begin_scroll(const char *label, float height) {
    ImGui::BeginChild(label, {0, height});
    entered(true, label);
}

void gui_end_scroll() {
    path().pop_back();
    ImGui::EndChild();
}

void gui_follow_end() {
    if (ImGui::GetScrollY() >= ImGui::GetScrollMaxY()) ImGui::SetScrollHereY(1);
}

void gui_scroll_here() { ImGui::SetScrollFromPosY(ImGui::GetCursorPosY() - ImGui::GetScrollY(), 0); }

void gui_open_popup(const char *label) { ImGui::OpenPopup(label); }

static bool closes_on_escape(bool is_open) {
    if (is_open && ImGui::IsWindowFocused() && ImGui::IsKeyPressedMap(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    return is_open;
}

bool gui_begin_popup(const char *label) { return entered(closes_on_escape(ImGui::BeginPopup(label)), label); }

bool gui_begin_dialog(const char *label, float width) {
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({std::min(width, ImGui::GetIO().DisplaySize.x), 0});
    if (!ImGui::BeginPopupModal(label, nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove)) return false;
    // Otherwise ImGui 1.86 aborts if another window first appears in the dialog's first frame.
    ImGui::GetCurrentWindow()->WasActive = true;
    return entered(true, label);
}

bool gui_begin_context_menu() { return entered(closes_on_escape(ImGui::BeginPopupContextItem()), "Context menu"); }

bool gui_begin_chooser(const char *label, const char *text) {
    const std::string name = field(label);
    const ImVec2 corner = ImGui::GetCursorScreenPos(), padding = ImGui::GetStyle().FramePadding;
    const rect area = {corner.x, corner.y, ImGui::CalcItemWidth(), ImGui::GetFrameHeight()};
    ImDrawList *under = ImGui::GetWindowDrawList();
    const ImU32 color = ImGui::GetColorU32(ImGuiCol_Text);
    gui_mark(label, text, area);
    const bool is_open = ImGui::BeginCombo(name.c_str(), nullptr, ImGuiComboFlags_HeightLarge);
    // ImGui would cut the text at a "##".
    const ImVec4 clip = {area.x, area.y, area.x + area.width - area.height, area.y + area.height};
    under->AddText(nullptr, 0, {area.x + padding.x, area.y + padding.y}, color, text, nullptr, 0, &clip);
    return entered(closes_on_escape(is_open), label);
}

void gui_close_popup() { ImGui::CloseCurrentPopup(); }

void gui_end_popup() {
    path().pop_back();
    ImGui::EndPopup();
}

float gui_begin_menu_bar() {
    if (!ImGui::BeginMainMenuBar()) return 0;
    entered(true, "Menu");
    return ImGui::GetWindowHeight();
}

void gui_end_menu_bar() {
    path().pop_back();
    ImGui::EndMainMenuBar();
}

bool gui_begin_menu(const char *label) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    gui_mark(label, "", {corner.x, corner.y, ImGui::CalcTextSize(label).x, ImGui::GetTextLineHeight()});
    if (!closes_on_escape(ImGui::BeginMenu(label))) return false;
    path().emplace_back(label);
    return true;
}

void gui_end_menu() {
    path().pop_back();
    ImGui::EndMenu();
}

bool gui_menu_item(const char *label, const char *keys, bool is_ticked, bool is_enabled) {
    const char *status = is_ticked ? "on" : "";
    return noted(ImGui::MenuItem(label, keys, is_ticked, is_enabled), label, is_enabled ? status : "disabled");
}

bool gui_section(const char *label, bool starts_open, bool *is_kept) {
    const ImGuiTreeNodeFlags flags = ImGuiTreeNodeFlags_CollapsingHeader | ImGuiTreeNodeFlags_AllowItemOverlap;
    const bool is_open =
        ImGui::TreeNodeEx(label, flags | (starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0), "%s", label);
    note(label, is_open ? "open" : "folded");
    if (is_kept == nullptr) return is_open;
    ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::GetFrameHeight());
    gui_push_name(label);
    ImGui::PushStyleColor(ImGuiCol_Button, 0U);
    if (noted(ImGui::Button("×"), "Remove", "")) *is_kept = false;
    ImGui::PopStyleColor();
    gui_pop_name();
    return is_open;
}

void gui_push_name(const char *name) {
    ImGui::PushID(name);
    path().emplace_back(name);
}

void gui_pop_name() {
    path().pop_back();
    ImGui::PopID();
}

void gui_push_number(size_t number) { ImGui::PushID(static_cast<int>(number)); }

void gui_pop_number() { ImGui::PopID(); }

int *gui_kept_number(const char *label) { return ImGui::GetStateStorage()->GetIntRef(ImGui::GetID(label)); }

void gui_begin_disabled(bool is_disabled) { ImGui::BeginDisabled(is_disabled); }

void gui_end_disabled() { ImGui::EndDisabled(); }

static void skip_rows(size_t count, float row_height) {
    const float spacing = ImGui::GetStyle().ItemSpacing.y;
    if (count > 0) ImGui::Dummy({0, static_cast<float>(count) * (row_height + spacing) - spacing});
}

void gui_begin_rows(size_t count, float row_height, size_t reveal, size_t *first, size_t *end) {
    const float pitch = row_height + ImGui::GetStyle().ItemSpacing.y, start = ImGui::GetCursorPosY();
    const float above = ImGui::GetScrollY() - start, height = ImGui::GetWindowHeight();
    const float wanted = static_cast<float>(reveal) * pitch;
    if (reveal < count && (wanted < above || wanted + pitch > above + height))
        ImGui::SetScrollY(start + wanted - height / 2);
    *first = std::min(count, static_cast<size_t>(std::max(0.0F, above / pitch)));
    *end = std::min(count, *first + static_cast<size_t>(height / pitch) + 2);
    skip_rows(*first, row_height);
}

void gui_end_rows(size_t count, float row_height, size_t end) { skip_rows(count - end, row_height); }

void gui_same_line() { ImGui::SameLine(); }

void gui_separator() { ImGui::Separator(); }

void gui_indent(bool goes_in) { goes_in ? ImGui::Indent(font_size / 2) : ImGui::Unindent(font_size / 2); }

void gui_gap(float width, float height) { ImGui::Dummy({width, height}); }

void gui_next_width(float width) { state.next_width = width; }

point gui_room() { return {ImGui::GetContentRegionAvail().x, ImGui::GetContentRegionAvail().y}; }

float gui_row_height() { return ImGui::GetFrameHeight(); }

float gui_line_height() { return ImGui::GetTextLineHeight(); }

float gui_text_width(const char *text) { return ImGui::CalcTextSize(text).x; }

void gui_text(gui_tone tone, const char *text) {
    ImGui::PushStyleColor(ImGuiCol_Text, ink(tone));
    ImGui::TextUnformatted(text);
    ImGui::PopStyleColor();
    note(tone == GUI_BAD ? "Error" : "Text", text);
}

void gui_wrapped_text(gui_tone tone, const char *text) {
    const bool fits_itself = (ImGui::GetCurrentWindow()->Flags & ImGuiWindowFlags_AlwaysAutoResize) != 0;
    ImGui::PushTextWrapPos(fits_itself ? 32 * font_size : 0);
    gui_text(tone, text);
    ImGui::PopTextWrapPos();
}

void gui_fact(const char *label, const char *text, float label_width) {
    begin_field(label, label_width);
    ImGui::TextUnformatted(text);
    note(label, text);
}

void gui_tooltip(const char *text) {
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyItemActive()) return;
    ImGui::BeginTooltip();
    gui_push_name("Tooltip");
    gui_wrapped_text(GUI_PLAIN, text);
    gui_pop_name();
    ImGui::EndTooltip();
}

void gui_progress(float fraction, const char *text) {
    ImGui::ProgressBar(fraction, {begin_field("##"), 0}, text);
    note("Progress", text);
}

bool gui_button(const char *label) { return noted(ImGui::Button(label), label, ""); }

bool gui_toggle(const char *label, bool is_on) {
    ImGui::PushStyleColor(ImGuiCol_Button, packed(is_on ? GUI_ACCENT : GUI_FIELD));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, packed(is_on ? GUI_ACCENT : GUI_HOVERED));
    const bool is_clicked = ImGui::Button(label);
    ImGui::PopStyleColor(2);
    return noted(is_clicked, label, is_on ? "on" : "off");
}

bool gui_checkbox(const char *label, bool *value) {
    const bool has_changed = ImGui::Checkbox(field(label).c_str(), value);
    return noted(has_changed, label, *value ? "on" : "off");
}

bool gui_choice(const char *text, bool is_chosen) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::PushID(static_cast<int>(ImGui::GetCursorPosY()));
    ImGui::PushStyleColor(ImGuiCol_Header, packed(GUI_ACCENT));
    const bool is_clicked =
        ImGui::Selectable("##", is_chosen, ImGuiSelectableFlags_SpanAvailWidth, ImGui::CalcTextSize(text));
    ImGui::PopStyleColor();
    ImGui::PopID();
    ImGui::GetWindowDrawList()->AddText(corner, ImGui::GetColorU32(ImGuiCol_Text), text);
    return noted(is_clicked, text, is_chosen ? "on" : "off");
}

unsigned gui_text_field(const char *label, char *text, size_t capacity, const char *hint) {
    const ImGuiInputTextFlags flags = ImGuiInputTextFlags_AutoSelectAll;
    ImGui::InputTextWithHint(field(label).c_str(), hint, text, capacity, flags);
    const bool has_enter = ImGui::IsKeyPressedMap(ImGuiKey_Enter) || ImGui::IsKeyPressedMap(ImGuiKey_KeyPadEnter);
    return text_outcome(label, text, has_enter && ImGui::IsItemDeactivated());
}

unsigned gui_prompt(const char *label, char *text, size_t capacity, gui_recall_fn *recall, void *user) {
    recaller source = {recall, user};
    const ImGuiInputTextFlags flags = ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackHistory;
    const bool was_entered = ImGui::InputText(field(label).c_str(), text, capacity, flags, on_recall, &source);
    const unsigned result = text_outcome(label, text, was_entered);
    if (was_entered) ImGui::SetKeyboardFocusHere(-1);
    return result;
}

unsigned gui_numbers(const char *label, double *values, int count, double step, const char *format) {
    ImGui::AlignTextToFramePadding();
    const float width = begin_field(label);
    unsigned result = 0;
    for (int i = 0; i < count; i++) {
        const std::string name = column(label, i, count, width);
        result |= outcome(ImGui::DragScalar(hidden(name.c_str()).c_str(), ImGuiDataType_Double, &values[i],
                                            static_cast<float>(step), nullptr, nullptr, format));
        char text[64];
        ImFormatString(text, sizeof text, format, values[i]);
        note(name.c_str(), text);
    }
    return result;
}

void gui_values(const char *label, gui_value *values, int count, bool can_drag) {
    ImGui::AlignTextToFramePadding();
    const float width = begin_field(label);
    for (int i = 0; i < count; i++) {
        const std::string name = column(label, i, count, width);
        gui_begin_fault(values[i].is_faulty);
        edit_value(hidden(name.c_str()), values[i], can_drag);
        note(name.c_str(), values[i].text);
        if (!ImGui::IsItemActive()) mark_if_cut(values[i].text);
        gui_end_fault();
    }
}

unsigned gui_slider(const char *label, float *value, float least, float most, const char *format, bool is_logarithmic) {
    const ImGuiSliderFlags flags = ImGuiSliderFlags_AlwaysClamp | (is_logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
    const unsigned result = outcome(ImGui::SliderFloat(field(label).c_str(), value, least, most, format, flags));
    char text[64];
    ImFormatString(text, sizeof text, format, static_cast<double>(*value));
    note(label, text);
    return result;
}

unsigned gui_color(const char *label, float *channels) {
    const ImGuiColorEditFlags flags = ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions;
    const unsigned result = outcome(ImGui::ColorEdit3(field(label).c_str(), channels, flags));
    note(label, hex_of(channels).c_str());
    return result;
}

unsigned gui_color_picker(const char *label, float *channels, float width) {
    const ImGuiColorEditFlags flags = ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoSidePreview |
                                      ImGuiColorEditFlags_NoSmallPreview | ImGuiColorEditFlags_NoOptions;
    ImGui::SetNextItemWidth(width);
    const unsigned result = outcome(ImGui::ColorPicker3(hidden(label).c_str(), channels, flags));
    note(label, hex_of(channels).c_str());
    return result;
}

void gui_focus_next() { ImGui::SetKeyboardFocusHere(); }

void gui_begin_fault(bool is_faulty) {
    constexpr uint32_t faulty_field = 0xFF6B2A2AU;
    ImGui::PushStyleColor(ImGuiCol_FrameBg, packed(is_faulty ? faulty_field : GUI_FIELD));
    ImGui::PushStyleColor(ImGuiCol_FrameBgHovered, packed(is_faulty ? faulty_field : GUI_HOVERED));
}

void gui_end_fault() { ImGui::PopStyleColor(2); }

gui_area gui_make_area(const char *label, const char *text, point size) {
    const float width = size.x > 0 ? size.x : ImGui::GetContentRegionAvail().x;
    const bool is_clicked = ImGui::InvisibleButton(label, {std::max(width, 1.0F), std::max(size.y, 1.0F)});
    note(label, text);
    const bool is_hovered = ImGui::IsItemHovered();
    return {between(ImGui::GetItemRectMin(), ImGui::GetItemRectMax()), is_hovered, ImGui::IsItemActivated(), is_clicked,
            is_hovered && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)};
}

void gui_drag_source(uint64_t item, const char *text) {
    if (!ImGui::BeginDragDropSource()) return;
    ImGui::SetDragDropPayload("item", &item, sizeof item);
    ImGui::TextUnformatted(text);
    ImGui::EndDragDropSource();
}

gui_drop gui_drop_target(uint64_t *item) {
    if (!ImGui::BeginDragDropTarget()) return GUI_NO_DROP;
    const ImGuiPayload *payload = ImGui::AcceptDragDropPayload("item", ImGuiDragDropFlags_AcceptPeekOnly);
    gui_drop result = GUI_NO_DROP;
    if (payload != nullptr) {
        memcpy(item, payload->Data, sizeof *item);
        result = payload->IsDelivery() ? GUI_DROPPED : GUI_DRAGGED_OVER;
    }
    ImGui::EndDragDropTarget();
    return result;
}

void gui_draw_line(point from, point to, uint32_t color, float thickness) {
    canvas()->AddLine(vec(from), vec(to), packed(color), thickness);
}

void gui_draw_polygon(const point *corners, int count, uint32_t color) {
    for (int i = 0; i < count; i++) canvas()->PathLineTo(vec(corners[i]));
    canvas()->PathFillConvex(packed(color));
}

void gui_draw_rect(rect area, uint32_t color, float rounding) {
    canvas()->AddRectFilled(low(area), high(area), packed(color), rounding);
}

void gui_draw_frame(rect area, uint32_t color, float rounding, float thickness) {
    canvas()->AddRect(low(area), high(area), packed(color), rounding, 0, thickness);
}

void gui_draw_circle(point middle, float radius, uint32_t color, float thickness) {
    if (thickness > 0) {
        canvas()->AddCircle(vec(middle), radius, packed(color), 0, thickness);
    } else {
        canvas()->AddCircleFilled(vec(middle), radius, packed(color));
    }
}

void gui_draw_text(point at, uint32_t color, const char *text) { canvas()->AddText(vec(at), packed(color), text); }

void gui_draw_image(rect area, unsigned texture, rect part) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): ImGui keeps a texture's number in a pointer.
    auto *id = reinterpret_cast<ImTextureID>(static_cast<uintptr_t>(texture));
    canvas()->AddImage(id, low(area), high(area), low(part), high(part));
}

void gui_mark(const char *label, const char *text, rect area) {
    if (!state.keeps_transcript) return;
    std::string name, value = text;
    for (const std::string &part : path()) name += part + "/";
    name += name_of(label);
    for (std::string *piece : {&name, &value}) {
        std::replace_if(
            piece->begin(), piece->end(), [](char letter) { return letter == '\t' || letter == '\n'; }, ' ');
        transcript() += *piece + "\t";
    }
    char place[96];
    ImFormatString(place, sizeof place, "%.0f\t%.0f\t%.0f\t%.0f\n", area.x, area.y, area.width, area.height);
    transcript() += place;
}

const char *gui_transcript() { return transcript().c_str(); }

void gui_keep_transcript() { state.keeps_transcript = true; }
