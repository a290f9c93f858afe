- name: Make the output folder
  ansible.builtin.file:
    path: "{{ playbook_dir }}/rendered"
    state: directory
    mode: "0755"

- name: Render the templates
  ansible.builtin.template:
    src: "{{ item }}.j2"
    dest: "{{ playbook_dir }}/rendered/{{ item }}"
    mode: "0644"
  loop: [collector.yaml, compactor.yaml]
