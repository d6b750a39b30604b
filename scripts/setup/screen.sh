# The units of the screen: one that lets the staff's page add answers, and the kiosk's browser.
# shellcheck shell=bash

units=/etc/systemd/system
answers_socket=voice-appliance-answers.socket
kiosk_user=voice-appliance-screen
kiosk_unit=$kiosk_user.service
kiosk_policy=/etc/chromium/policies/managed/voice-appliance.json

# Call it before the release is put into service, since it needs the network.
prepare_screen() {
    [[ $kiosk == on ]] || return 0
    # No bundle has these, so apt must not be pointed at one.
    APT_CONFIG='' install_system_packages cage xwayland chromium libpam-systemd fonts-inter
}

# Call it once the release is in service. An upgrade keeps the kiosk, if there is one.
provide_screen() {
    install -m644 -t "$units" "$release"/systemd/voice-appliance-answers*
    enable_unit "$answers_socket"
    if [[ $kiosk == off ]]; then
        remove_kiosk
    elif [[ $kiosk == on || -e $units/$kiosk_unit ]]; then
        provide_kiosk
    fi
}

provide_kiosk() {
    echo "== Setting up the screen"
    systemd-sysusers - <<<"u $kiosk_user - \"Voice appliance screen\" /run/$kiosk_user"
    [[ $("$command_link" config get screen.port) ]] || "$command_link" config set screen.port 8080
    # With a keyboard plugged in, a visitor could otherwise open files, sites or the tools.
    install -Dm644 "$release/systemd/$kiosk_user.json" "$kiosk_policy"
    install -m644 -t "$units" "$release/systemd/$kiosk_unit"
    enable_unit "$kiosk_unit"
    if systemctl is-enabled --quiet display-manager.service 2>/dev/null; then
        echo "A desktop also wants the display. To boot without it:" \
            "sudo systemctl set-default multi-user.target"
    fi
}

enable_unit() {
    systemctl enable --quiet "$1"
    if is_booted; then systemctl daemon-reload && systemctl restart --no-block "$1"; fi
}

remove_unit() {
    [[ -e $units/$1 ]] || return 0
    if is_booted; then systemctl stop "$1"; fi
    systemctl disable --quiet "$1"
    rm "$units/$1"
    if is_booted; then systemctl daemon-reload; fi
}

remove_kiosk() {
    id "$kiosk_user" &>/dev/null || return 0
    remove_unit "$kiosk_unit"
    rm -f "$kiosk_policy"
    if is_booted; then
        # The browser is in a login session, which stopping the unit does not end.
        loginctl terminate-user "$kiosk_user" 2>/dev/null || true
        systemctl start --no-block getty@tty1.service || true
    fi
    userdel --force "$kiosk_user" 2>/dev/null
}

remove_screen() {
    remove_kiosk
    remove_unit "$answers_socket"
    rm -f "$units"/voice-appliance-answers*
}
